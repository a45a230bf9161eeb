#pragma once

#include "tests/e2e/Program.h"
#include "tests/support/Paths.h"

#include <filesystem>
#include <set>
#include <string>

namespace headroom::test {

/// What tests/standin/Disk.cpp is to do, and at which call.
struct Fault {
    std::filesystem::path disk;
    std::string at;
    std::int64_t passes = 0;
    int signal = 0; ///< 0 fills the disk

    Circumstances circumstances() const;
};

/// A tiny AST in `model`, thirty clips in `clips`, and a run of them with dropout, augmentation and mixup on. It takes
/// 14 steps, 12 an epoch, evaluates at every 4th, and saves at every 2nd.
class FaultBench : public ScratchFolder {
public:
    /// Trains the run into `unbroken`, with its calls listed in `journal`. Throws if that fails.
    FaultBench();

    /// The command that trains it into `folder`.
    static Words training(const std::string& folder, const Words& changes = {});
    Outcome run(const Words& arguments, const Circumstances& circumstances = {}) const;

    /// A fault on the disk of `folder`, half-way through writing the weights of `step`.
    Fault inSave(const std::string& folder, std::int64_t step, int signal) const;
    /// Copies the unbroken run, in place of whatever is there.
    std::filesystem::path copyOfRun(const std::string& folder) const;

    /// Empty if the run in `folder` has ended as the unbroken one did, in its checkpoints' bytes, its curves and its
    /// summary, with nothing left half written. Else the first difference.
    std::string differenceOf(const std::string& folder) const;
    /// Likewise, once it has been resumed.
    std::string differenceOnResuming(const std::string& folder) const;
};

/// Of what lies directly in `folder`, if that exists.
std::set<std::string> namesIn(const std::filesystem::path& folder);

} // namespace headroom::test
