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

} // namespace

bool Mpirun::isAvailable()
{
    return fs::exists(launcher()) && fs::exists(buildFolder() / "lib/headroom/mpi.so");
}

Mpirun::Mpirun(const fs::path& folder, const std::vector<Words>& ranks)
    : m_folder(folder)
{
    Words words{"-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-launcher", "fork"};
    for (const Words& arguments : ranks) {
        words.insert(words.end(), {"-n", "1", "sh", "-c", R"(echo $$ >rank-$PMI_RANK.pid && exec "$@")", "sh",
                                   (buildFolder() / "bin/headroom").string()});
        words.insert(words.end(), arguments.begin(), arguments.end());
        words.emplace_back(":");
    }
    words.pop_back();
    QStringList list;
    std::ranges::transform(words, std::back_inserter(list), QString::fromStdString);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("UCX_NET_DEVICES", "lo");
    environment.insert("FI_TCP_IFACE", "lo");
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(QString::fromStdString(folder.string()));
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.start(QString::fromStdString(launcher().string()), list);
    m_process.waitForStarted(-1);
}

Mpirun::~Mpirun()
{
    // A test that has failed must not leave its ranks training. mpirun takes them down with it.
    m_process.kill();
    m_process.waitForFinished(-1);
}

bool Mpirun::runUntil(const std::function<bool()>& condition)
{
    while (m_process.state() == QProcess::Running && !condition()) {
        m_process.waitForFinished(10);
    }
    return m_process.state() == QProcess::Running;
}

void Mpirun::signalRank(int rank, int number) const
{
    ::kill(std::stoi(contentOf(m_folder / fmt::format("rank-{}.pid", rank))), number);
}

void Mpirun::interrupt()
{
    if (m_process.processId() > 0) {
        ::kill(static_cast<pid_t>(m_process.processId()), SIGINT);
    }
}

Outcome Mpirun::finish()
{
    m_process.waitForFinished(-1);
    return {.exitCode = m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
            .out = m_process.readAllStandardOutput().toStdString(),
            .err = m_process.readAllStandardError().toStdString()};
}

} // namespace headroom::test
