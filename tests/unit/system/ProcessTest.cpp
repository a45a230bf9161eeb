#include "system/Gpu.h"
#include "system/Memory.h"
#include "system/Processor.h"
#include "system/Signals.h"
#include "system/Terminal.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QProcess>

#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

using namespace std::chrono_literals;

namespace headroom {
namespace {

constexpr std::int64_t MiB = 1 << 20;

/// Runs what would change or end this process in a copy of it. Returns its exit code, or minus the fatal signal.
int inChild(const std::function<int()>& body)
{
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(60);
        ::_exit(body());
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

/// Returns the resident bytes while the block was held.
std::int64_t touchAndFree(std::int64_t bytes)
{
    const std::vector<char> block(static_cast<std::size_t>(bytes), 1);
    return residentBytes();
}

void setErrorStreamToTerminal(unsigned short columns)
{
    const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
    const winsize size{.ws_row = 24, .ws_col = columns};
    ::ioctl(terminal, TIOCSWINSZ, &size);
    ::dup2(terminal, STDERR_FILENO);
}

} // namespace

class ProcessTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void residentBytesFollowWhatIsTouched()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        releaseFreeMemory();
        const std::int64_t before = residentBytes();
        const std::int64_t growth = touchAndFree(128 * MiB) - before;
        QCOMPARE_GT(growth, 120 * MiB);
        QCOMPARE_LT(growth, 136 * MiB);
    }

    void aLargeFreedBlockLeavesTheResidentSet()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        const auto keptMiB = [](bool bounded) {
            return inChild([=] {
                releaseFreeMemory();
                if (bounded) {
                    boundHiddenCaches();
                }
                const std::int64_t before = residentBytes();
                touchAndFree(24 * MiB); // teaches malloc, left to itself, to keep blocks of this size
                touchAndFree(24 * MiB);
                return static_cast<int>(std::max<std::int64_t>(residentBytes() - before, 0) / MiB);
            });
        };
        QCOMPARE_GT(keptMiB(false), 20);
        QCOMPARE_LT(keptMiB(true), 4);
    }

    void thisMachineHasMemoryAndCores()
    {
        const HostMemory memory = hostMemory();
        QCOMPARE_GT(memory.availableBytes, 0);
        QCOMPARE_LT(memory.availableBytes, memory.totalBytes);
        QCOMPARE_LE(memory.totalBytes, ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
        QCOMPARE_GE(usableCores(), 1);
        QCOMPARE_LE(usableCores(), static_cast<int>(std::thread::hardware_concurrency()));
    }

    void gpusAreThoseOfNvidiaSmi()
    {
        QProcess smi;
        smi.start("nvidia-smi", {"--query-gpu=name,memory.total", "--format=csv,noheader,nounits"});
        const bool answered = smi.waitForFinished() && smi.exitCode() == 0;
        std::string listed;
        for (const GpuInfo& gpu : listGpus()) {
            listed += fmt::format("{}, {}\n", gpu.name, gpu.totalBytes / MiB);
        }
        QCOMPARE(listed, answered ? smi.readAllStandardOutput().toStdString() : "");
    }

    void aSignalCallsBackOnAnotherThread()
    {
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            const int status = inChild([number] {
                std::signal(number, SIG_DFL);
                std::promise<std::thread::id> caller;
                const InterruptWatcher watcher([&] { caller.set_value(std::this_thread::get_id()); });
                std::raise(number);
                return caller.get_future().get() == std::this_thread::get_id() ? 1 : 0;
            });
            QCOMPARE(status, 0);
        }
    }

    void aLaterSignalEndsTheProcessUnlessItIsAHangUp()
    {
        const auto statusAfter = [](int second) {
            return inChild([second] {
                const InterruptWatcher watcher([] {});
                std::raise(SIGINT);
                std::this_thread::sleep_for(150ms);
                std::raise(second);
                return 0;
            });
        };
        QCOMPARE(statusAfter(SIGINT), 130);
        QCOMPARE(statusAfter(SIGHUP), 0);
    }

    void nohupIsRespectedAndHandlersAreRestored()
    {
        const int status = inChild([] {
            std::signal(SIGHUP, SIG_IGN);
            std::signal(SIGTERM, SIG_DFL);
            {
                const InterruptWatcher watcher([] { ::_exit(1); });
                std::raise(SIGHUP);
            }
            return std::raise(SIGTERM);
        });
        QCOMPARE(status, -SIGTERM);
    }

    void terminalIsMeasured()
    {
        const auto measure = [](const char* kind) {
            return inChild([kind] {
                qputenv("TERM", kind);
                setErrorStreamToTerminal(97);
                return errorStreamIsTerminal() ? terminalColumns() : 0;
            });
        };
        QCOMPARE(measure("xterm"), 97);
        QCOMPARE(measure("dumb"), 0);
    }

    void widthFallsBackWithoutATerminal()
    {
        const auto measure = [](const char* columns) {
            return inChild([columns] {
                qputenv("COLUMNS", columns);
                ::close(STDERR_FILENO);
                return errorStreamIsTerminal() ? 0 : terminalColumns();
            });
        };
        QCOMPARE(measure("132"), 132);
        QCOMPARE(measure("wide"), 80);
    }

    void anyOfThreeVariablesGivesADisplay()
    {
        const auto displayWith = [](const char* variable) {
            return inChild([variable] {
                for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
                    qputenv(name, "");
                }
                qputenv(variable, "set");
                return hasDisplay() ? 1 : 0;
            });
        };
        QCOMPARE(displayWith("DISPLAY"), 1);
        QCOMPARE(displayWith("WAYLAND_DISPLAY"), 1);
        QCOMPARE(displayWith("QT_QPA_PLATFORM"), 1);
        QCOMPARE(displayWith("UNRELATED"), 0);
    }
};

HEADROOM_TEST(ProcessTest)

} // namespace headroom

#include "ProcessTest.moc"
