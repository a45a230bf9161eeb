#pragma once

#include "tests/e2e/Program.h"

namespace headroom::test {

/// The real `headroom` as the ranks of a job on loopback, started in `folder` by the environment's mpirun.
class Mpirun {
public:
    /// False for a build that has no MPI, or was not made by ./run.
    static bool isAvailable();

    /// `ranks` has the arguments of each.
    Mpirun(const std::filesystem::path& folder, const std::vector<Words>& ranks);
    ~Mpirun();
    Mpirun(const Mpirun&) = delete;
    Mpirun& operator=(const Mpirun&) = delete;

    /// False if the job ends first.
    bool runUntil(const std::function<bool()>& condition);
    /// Only once that rank has started.
    void signalRank(int rank, int number) const;
    /// To mpirun itself, as Ctrl-C does.
    void interrupt();
    Outcome finish();

private:
    std::filesystem::path m_folder;
    QProcess m_process;
};

} // namespace headroom::test
