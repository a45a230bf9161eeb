#include "tests/ui/ScriptedRun.h"

#include "formats/AtomicWrite.h"
#include "metrics/ClassificationMetrics.h"
#include "metrics/MultiLabelMetrics.h"
#include "tests/support/TextWeights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <utility>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr std::int64_t MiB = 1 << 20;
constexpr std::int64_t StepsPerEpoch = 10;
constexpr int ClipsPerClass = 8;
/// Before training, and after each epoch.
constexpr std::array Mistakes{71, 36, 18, 12, 9, 8, 6, 7, 5, 6, 6};
/// Of the model and the data, by task.
constexpr auto Titles = std::to_array<std::pair<std::string_view, std::string_view>>({{"AST", "ESC-10"},
                                                                                      {"Whisper tiny", "dictation"},
                                                                                      {"BERT base", "tickets"},
                                                                                      {"T5 small", "phrases"},
                                                                                      {"SegFormer b0", "streets"}});

/// The clips go wrong in this order: two of class 6, one each of classes 1, 4, 9, 3, and then the rest in turn.
std::vector<int> mistakesByClass(int mistakes, int classes)
{
    constexpr std::array First{6, 6, 1, 4, 9, 3};
    std::vector<int> wrong(classes);
    for (int i = 0; i < mistakes; ++i) {
        ++wrong.at((i < std::ssize(First) ? First.at(i) : i) % classes);
    }
    return wrong;
}

OwnerBytes ownersOf(std::int64_t bytes)
{
    OwnerBytes owners;
    owners[Owner::Runtime] = owners[Owner::Weights] = 150 * MiB;
    owners[Owner::Optimizer] = bytes > 600 * MiB ? 300 * MiB : 0;
    owners[Owner::Activations] = bytes - owners.total();
    return owners;
}

double lossAt(std::int64_t step)
{
    return 0.1 + 2.2 * std::exp(static_cast<double>(-step) / 14);
}

} // namespace

ScriptedRun::ScriptedRun(const fs::path& folder, Script script)
    : m_script(std::move(script))
    , m_writer(RunWriter::create(folder, {{"data", "demo"}, {"load_best_model_at_end", true}}))
    , m_summary{.folder = path(), .totalSteps = TotalSteps}
{
    start(false);
    if (m_script.evaluated) {
        evaluate();
    }
}

ScriptedRun::ScriptedRun(const RunFolder& folder, Script script)
    : m_script(std::move(script))
    , m_writer(RunWriter::reopen(folder))
    , m_summary(folder.summary())
    , m_time(m_writer->elapsed())
{
    m_summary.status = RunStatus::Running;
    m_summary.steps = folder.checkpoint("last").step;
    start(true);
}

void ScriptedRun::start(bool resumed)
{
    m_writer->writeSummary(m_summary);
    const std::int64_t heldOut = infoOf(m_script.task).hasClasses() ? ClipsPerClass * std::ssize(m_script.classes)
                                                                    : std::ssize(m_script.outputs);
    const auto& titles = Titles.at(static_cast<std::size_t>(m_script.task));
    log(StartEvent{.resumed = resumed,
                   .totalSteps = TotalSteps,
                   .stepsPerEpoch = StepsPerEpoch,
                   .trainExamples = 320,
                   .evalExamples = m_script.evaluated ? heldOut : 0,
                   .batchSize = 32,
                   .microBatchSize = m_script.gpu ? 4 : 32,
                   .modelTitle = std::string(titles.first),
                   .dataTitle = std::string(titles.second),
                   .device = m_script.gpu ? "cuda:0" : "cpu",
                   .bestMetric = std::string(m_script.evaluated ? leadingMetric() : ""),
                   .ramBudgetBytes = 2048 * MiB,
                   .ramForecastBytes = 1600 * MiB,
                   .vramBudgetBytes = m_script.gpu ? 3584 * MiB : 0,
                   .vramForecastBytes = m_script.gpu ? 3200 * MiB : 0,
                   .task = m_script.task});
    pass(1, 300);
    pass(2, 700);
}

ScriptedRun& ScriptedRun::log(RunEvent::Body body)
{
    const RunEvent event{.time = m_time, .step = m_summary.steps, .body = std::move(body)};
    std::ofstream(m_writer->folder().eventsFile(), std::ios::app) << toText(toJson(event)) << '\n';
    return *this;
}

void ScriptedRun::pass(double seconds, std::int64_t mebibytes)
{
    m_time += seconds;
    MemoryEvent memory{
        .ramBytes = mebibytes * MiB, .ramAvailableBytes = (12288 - mebibytes) * MiB, .ramTotalBytes = 16384 * MiB};
    memory.ramOwners = ownersOf(memory.ramBytes);
    memory.largestOther = {.name = "python3", .pid = 4121, .bytes = 3072 * MiB};
    if (m_script.gpu) {
        memory.vramBytes = 2 * mebibytes * MiB;
        memory.vramOwners = std::exchange(memory.ramOwners, {});
        memory.vramOwners[Owner::Activations] += memory.ramBytes;
        memory.ramOwners[Owner::Data] = 200 * MiB;
        memory.ramOwners[Owner::Runtime] = memory.ramBytes - (200 * MiB);
        memory.vramAvailableBytes = (4096 - 2 * mebibytes) * MiB;
        memory.vramTotalBytes = 8192 * MiB;
    }
    log(memory);
}

ScriptedRun& ScriptedRun::trainTo(std::int64_t step)
{
    while (m_summary.steps < step) {
        pass(2.5, 1536);
        const auto done = static_cast<double>(++m_summary.steps);
        const double loss = lossAt(m_summary.steps) * (1 + 0.25 * std::sin(done * done));
        log(StepEvent{.epoch = done / StepsPerEpoch,
                      .loss = m_summary.steps == m_script.skippedStep ? std::nullopt : std::optional(loss),
                      .learningRate = 5e-5 * std::min(done / 10, (TotalSteps - done) / 90),
                      .examplesPerSecond = 12.8,
                      .secondsLeft = (TotalSteps - done) * 2.9});
        if (m_summary.steps % StepsPerEpoch == 0) {
            save(m_script.evaluated ? evaluate() : Scores());
        }
    }
    return *this;
}

std::string_view ScriptedRun::leadingMetric() const
{
    return m_script.multiLabel ? "map" : infoOf(m_script.task).bestMetric;
}

Scores ScriptedRun::evaluate()
{
    log(PhaseEvent{.phase = Phase::Evaluate});
    pass(2, 1040);

    const auto classes = static_cast<int>(m_script.classes.size());
    const int mistakes = Mistakes.at(m_summary.steps / StepsPerEpoch);
    const std::vector<int> wrong = mistakesByClass(mistakes, classes);
    if (m_summary.steps > 0) {
        fs::create_directories(stateFolder());
    }
    const fs::path file = m_summary.steps > 0 ? stateFolder() / PredictionsFile : fs::path();
    Scores scores;
    if (infoOf(m_script.task).classifies) {
        scores = m_script.multiLabel ? scoreSeveralLabels(wrong, file) : scoreOneLabel(wrong, file);
    } else if (infoOf(m_script.task).segments) {
        scores = {{"mean_iou", 0.8 - (mistakes / 100.0)},
                  {"mean_iou_per_image", 0.75 - (mistakes / 100.0)},
                  {"accuracy", 1 - (mistakes / 100.0)}};
    } else {
        scores = scoreOutputs(mistakes, file);
    }
    scores["loss"] = lossAt(m_summary.steps) + 0.12;

    const bool best = !m_summary.best || mistakes < Mistakes.at(m_summary.best->step / StepsPerEpoch);
    if (best) {
        m_summary.best = {.step = m_summary.steps, .metrics = scores};
    }
    log(EvalEvent{.metrics = scores, .seconds = 2, .best = best});
    log(PhaseEvent{.phase = Phase::Train});
    return scores;
}

Scores ScriptedRun::scoreOutputs(int mistakes, const fs::path& file) const
{
    const bool isSpeech = infoOf(m_script.task).hears;
    if (!file.empty()) {
        OutputWriter writer(file, isSpeech);
        for (const WrittenOutput& output : m_script.outputs) {
            writer.add(output);
        }
        writer.finish();
    }
    Scores scores = isSpeech ? Scores{{"wer", mistakes / 50.0}, {"cer", mistakes / 125.0}}
                             : Scores{{"bleu", 40 - (mistakes / 2.0)}, {"chrf", 62 - (mistakes / 2.0)}};
    scores["gen_len"] = 140.5;
    scores["hit_limit"] = static_cast<double>(std::ranges::count_if(m_script.outputs, &WrittenOutput::hitLimit));
    return scores;
}

Scores ScriptedRun::scoreOneLabel(const std::vector<int>& wrong, const fs::path& file) const
{
    const auto classes = static_cast<int>(m_script.classes.size());
    ClassificationMetrics metrics(classes, file);
    for (int row = 0; row < classes * ClipsPerClass; ++row) {
        const int label = row / ClipsPerClass;
        std::vector<float> probabilities(classes);
        probabilities.at(row % ClipsPerClass < wrong.at(label) ? (label + 1) % classes : label) = 1;
        metrics.add(row, label, probabilities);
    }
    return metrics.result();
}

Scores ScriptedRun::scoreSeveralLabels(const std::vector<int>& wrong, const fs::path& file)
{
    const auto classes = static_cast<int>(m_script.classes.size());
    PredictionWriter writer(classes, file, /*multiLabel=*/true);
    for (int row = 0; row < classes * ClipsPerClass; ++row) {
        const int label = row / ClipsPerClass;
        const int next = (label + 1) % classes;
        std::vector<float> probabilities(classes);
        std::vector<std::uint8_t> truths(classes);
        truths.at(label) = 1;
        probabilities.at(label) = row % ClipsPerClass < wrong.at(label) ? 0 : 1;
        truths.at(next) = row % 4 == 3 ? 1 : 0;
        probabilities.at(next) = row % 4 == 3 ? 0.4F : 0;
        writer.add({.row = row, .label = label, .probabilities = probabilities, .truths = truths});
    }
    const MultiLabelReport report = scoreLabels(writer.finish(), {});
    m_rules = {.multiLabel = true, .thresholds = report.thresholds, .tuned = true};
    return report.scores();
}

ScriptedRun& ScriptedRun::save(const Scores& metrics)
{
    Json labels = Json::object();
    for (const std::string& name : m_script.classes) {
        const std::string number = std::to_string(labels.size());
        labels[number] = name;
    }
    const fs::path folder = stateFolder().parent_path();
    fs::create_directories(stateFolder());
    Json config{{"id2label", labels}};
    writeLabelRules(config, m_rules, m_script.classes);
    std::ofstream(folder / "config.json") << toText(config);
    std::ofstream(folder / "preprocessor_config.json") << "{}";
    writeTextAsWeights(folder / "model.safetensors", fmt::format("weights-{}", m_summary.steps));
    writeFileAtomically(stateFolder() / TrainingStateFile,
                        toText({{"step", m_summary.steps}, {"metrics", toJson(metrics)}}));

    m_summary.last = {.step = m_summary.steps, .metrics = metrics};
    m_summary.seconds = m_time;
    m_writer->writeSummary(m_summary);
    m_writer->pruneCheckpoints(3, m_summary.best ? std::optional(m_summary.best->step) : std::nullopt);
    return log(CheckpointEvent{.bytes = 987 * MiB});
}

RunSummary ScriptedRun::end(RunStatus status, const std::string& message)
{
    log(EndEvent{.status = status, .message = message});
    m_summary.status = status;
    m_summary.message = message;
    m_writer->writeSummary(m_summary);
    return m_summary;
}

fs::path ScriptedRun::stateFolder() const
{
    return m_writer->folder().checkpointFolder(m_summary.steps) / TrainingStateFolder;
}

} // namespace headroom::test
