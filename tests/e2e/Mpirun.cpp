#include "tests/e2e/Mpirun.h"

#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

fs::path launcher()
{
    return buildFolder() / "env/bin/mpirun";
}

Words argumentsFor(const std::vector<Words>& ranks)
{
    Words words{"-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-launcher", "fork"};
    for (const Words& arguments : ranks) {
        words.insert(words.end(), {"-n", "1", "sh", "-c", R"(echo $$ >rank-$PMI_RANK.pid && exec "$@")", "sh",
                                   (buildFolder() / "bin/headroom").string()});
        words.insert(words.end(), arguments.begin(), arguments.end());
        words.emplace_back(":");
    }
    words.pop_back();
    return words;
}

} // namespace

bool Mpirun::isAvailable()
{
    return fs::exists(launcher()) && fs::exists(buildFolder() / "lib/headroom/mpi.so");
}

Mpirun::Mpirun(const fs::path& folder, const std::vector<Words>& ranks)
    : Program({.environment = {{"UCX_NET_DEVICES", "lo"}, {"FI_TCP_IFACE", "lo"}}, .launcher = launcher()}, folder,
              argumentsFor(ranks))
    , m_folder(folder)
{
}

void Mpirun::signalRank(int rank, int number) const
{
    ::kill(std::stoi(contentOf(m_folder / fmt::format("rank-{}.pid", rank))), number);
}

} // namespace headroom::test
