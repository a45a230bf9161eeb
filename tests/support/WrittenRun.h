#pragma once

#include "data/Dataset.h"
#include "image/Image.h"
#include "runs/RunWriter.h"

#include <functional>
#include <memory>
#include <vector>

namespace headroom::test {

/// Writes a run on a real data set, with its index, whose predictions a test decides. The last checkpoint is its best.
class WrittenRun {
public:
    /// `dataset` must outlive it.
    WrittenRun(const std::filesystem::path& folder, const Dataset& dataset, const Options& options);

    /// Each saves a checkpoint that predicts so for the validation examples. With several labels, the thresholds are
    /// 0.5.
    WrittenRun& classify(std::int64_t step, double loss, const std::function<std::vector<float>(const Entry&)>& judge);
    WrittenRun& segment(std::int64_t step, const std::function<Mask(const Entry&, Mask truth)>& judge);
    void end(RunStatus status = RunStatus::Finished);

private:
    std::filesystem::path beginCheckpoint(std::int64_t step) const;
    WrittenRun& save(std::int64_t step, Scores scores, double loss);

    const Dataset& m_dataset;
    std::unique_ptr<RunWriter> m_writer;
    RunSummary m_summary;
};

/// `probability` for one of `classes`, and the rest shared by the others.
std::vector<float> favouring(int label, float probability, int classes);

} // namespace headroom::test
