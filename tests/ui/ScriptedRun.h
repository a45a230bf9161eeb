#pragma once

#include "metrics/LabelRules.h"
#include "metrics/OutputFile.h"
#include "runs/RunWriter.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace headroom::test {

struct Script {
    std::vector<std::string> classes{"Dog bark",      "Rain",       "Sea waves", "Baby cry", "Clock tick",
                                     "Person sneeze", "Helicopter", "Chainsaw",  "Rooster",  "Fire crackling"};
    bool evaluated = true;
    bool gpu = false;
    bool multiLabel = false; ///< every fourth clip is then of the next class too, at a probability of 0.4
    std::optional<std::int64_t> skippedStep;
    TaskKind task = TaskKind::AudioClassification;
    std::vector<WrittenOutput> outputs; ///< of every evaluation, where the task is to write
};

/// Writes a run folder as the engine would, but at once, on a clock of its own, and with figures known beforehand.
///
/// A run is ten epochs of ten steps, each epoch evaluated on eight clips a class and saved. The mistakes fall to five,
/// at step 80, the best, and end at six. Three checkpoints are kept. A model that writes goes from a WER of 142% to
/// 10%, or from a BLEU of 4.5 to 37.5. One that segments goes from a mean IoU of 9% to 75%, and keeps no masks.
class ScriptedRun {
public:
    static constexpr std::int64_t TotalSteps = 100;

    explicit ScriptedRun(const std::filesystem::path& folder, Script script = {});
    /// Carries on from the last checkpoint.
    explicit ScriptedRun(const RunFolder& folder, Script script = {});

    const std::filesystem::path& path() const { return m_writer->folder().path(); }

    ScriptedRun& trainTo(std::int64_t step);
    /// A checkpoint with these scores, and no predictions.
    ScriptedRun& save(const Scores& metrics = {});
    ScriptedRun& log(RunEvent::Body body);
    /// Lets time go by, at this much memory.
    void pass(double seconds, std::int64_t mebibytes);
    /// Without this, the run reads as interrupted once this object is gone.
    RunSummary end(RunStatus status, const std::string& message = {});

private:
    void start(bool resumed);
    std::string_view leadingMetric() const;
    Scores evaluate();
    Scores scoreOutputs(int mistakes, const std::filesystem::path& file) const;
    Scores scoreOneLabel(const std::vector<int>& wrong, const std::filesystem::path& file) const;
    Scores scoreSeveralLabels(const std::vector<int>& wrong, const std::filesystem::path& file);
    std::filesystem::path stateFolder() const;

    Script m_script;
    std::unique_ptr<RunWriter> m_writer;
    RunSummary m_summary;
    double m_time = 0;
    LabelRules m_rules;
};

} // namespace headroom::test
