#pragma once

#include "tests/e2e/Program.h"

namespace headroom::test {

/// The real `headroom` as the ranks of a job on loopback, started in `folder` by the environment's mpirun, which is the
/// Program that signals go to.
class Mpirun : public Program {
public:
    /// False for a build that has no MPI, or was not made by ./run.
    static bool isAvailable();

    /// `ranks` has the arguments of each.
    Mpirun(const std::filesystem::path& folder, const std::vector<Words>& ranks);

    /// Only once that rank has started.
    void signalRank(int rank, int number) const;

private:
    std::filesystem::path m_folder;
};

} // namespace headroom::test
