#pragma once

#include "data/Dataset.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace headroom {

/// What a run's own folder says of one example.
struct KnownExample {
    Entry entry; ///< what names it and finds its sound, and no more
    std::vector<std::string> labels;
    std::string text; ///< the input, for a model of text
};

/// An example in a data set that can read its sound or its image.
struct ReadableExample {
    std::shared_ptr<const Dataset> dataset;
    std::int64_t row = 0;
};

/// The examples of a run, by their rows in its frozen index. Nothing is read until it is asked for, so all but run()
/// may wait on the disk, and throw BadInput. Threads may share one.
class RunExamples {
public:
    explicit RunExamples(std::filesystem::path run);

    const std::filesystem::path& run() const { return m_run; }

    /// Reads one line of the index, and works wherever the data has gone.
    KnownExample at(std::int64_t row) const;
    /// A sound file that is where it was gets a data set of its own. For any other, the whole index is thawed and kept.
    ReadableExample open(std::int64_t row) const;

private:
    class Lines;
    struct Opened;

    const Lines& lines() const;

    std::filesystem::path m_run;
    std::shared_ptr<Opened> m_opened;
};

} // namespace headroom
