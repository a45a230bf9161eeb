#include "tests/e2e/Program.h"

#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <QDeadlineTimer>

#include <array>
#include <csignal>
#include <sstream>

namespace headroom::test {
namespace {

/// Far more than any program here needs, and short of the suite's own limit, which would say nothing of the cause.
constexpr std::chrono::minutes Patience{Sanitized ? 20 : 2};

/// Root may then write only where an ordinary owner may, and starting a program does not give the power back.
void obeyPermissions()
{
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
    ::syscall(SYS_capget, &header, sets.data());
    for (auto* set : {&sets[0].effective, &sets[0].permitted, &sets[0].inheritable}) {
        *set &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
    }
    ::syscall(SYS_capset, &header, sets.data());
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
}

/// In the child, just before it becomes the program.
void impose(const Circumstances& circumstances)
{
    if (circumstances.obeysPermissions) {
        obeyPermissions();
    }
    if (circumstances.maxFileBytes) {
        const auto bytes = static_cast<rlim_t>(*circumstances.maxFileBytes);
        const rlimit limit{.rlim_cur = bytes, .rlim_max = bytes};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }
}

} // namespace

std::vector<Json> Outcome::jsonLines() const
{
    std::vector<Json> lines;
    std::istringstream stream(out);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(parseJson(line, "A line of standard output"));
    }
    return lines;
}

Circumstances withStandIn(std::string_view name, std::map<std::string, std::string> settings)
{
    settings["LD_PRELOAD"] = buildFolder() / fmt::format("standin/lib{}.so", name);
    // AddressSanitizer would otherwise insist on being loaded first.
    settings["ASAN_OPTIONS"] = qEnvironmentVariable("ASAN_OPTIONS").toStdString() + ":verify_asan_link_order=0";
    return {.environment = std::move(settings)};
}

Program::Program(const std::filesystem::path& folder, const Words& arguments, const std::filesystem::path& terminal)
    : Program({}, folder, arguments, terminal)
{
}

Program::Program(const Circumstances& circumstances, const std::filesystem::path& folder, const Words& arguments,
                 const std::filesystem::path& terminal)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    for (const auto& [name, value] : circumstances.environment) {
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    }
    m_process.setChildProcessModifier([circumstances] { impose(circumstances); });
    if (!terminal.empty()) {
        environment.insert("TERM", "xterm");
        environment.remove("COLUMNS");
        m_process.setStandardErrorFile(QString::fromStdString(terminal.string()));
    }
    QStringList words;
    for (const std::string& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(QString::fromStdString(folder.string()));
    const std::filesystem::path program = circumstances.launcher.value_or(buildFolder() / "bin/headroom");
    m_process.start(QString::fromStdString(program.string()), words);
    m_process.waitForStarted(-1);
}

bool Program::runUntil(const std::function<bool()>& condition)
{
    const QDeadlineTimer deadline(Patience);
    while (m_process.state() == QProcess::Running && !condition()) {
        if (!m_process.waitForFinished(10) && deadline.hasExpired()) {
            m_process.kill();
            m_process.waitForFinished(-1);
            const QByteArray lastWords =
                (m_process.readAllStandardOutput() + m_process.readAllStandardError()).right(2000);
            QTest::qFail(("The program was waited for in vain. It last wrote:\n" + lastWords).constData(), __FILE__,
                         __LINE__);
        }
    }
    return m_process.state() == QProcess::Running;
}

bool Program::runUntilFrozen()
{
    return runUntil([this] {
        return contentOf(fmt::format("/proc/{}/status", m_process.processId())).find("(stopped)") != std::string::npos;
    });
}

void Program::sendSignal(int number)
{
    // Process 0 would be this test's whole group.
    if (m_process.processId() > 0) {
        ::kill(static_cast<pid_t>(m_process.processId()), number);
    }
}

Outcome Program::finish()
{
    runUntil([] { return false; });
    const bool exited = m_process.error() != QProcess::FailedToStart && m_process.exitStatus() == QProcess::NormalExit;
    return {.exitCode = exited ? m_process.exitCode() : -1,
            .out = m_process.readAllStandardOutput().toStdString(),
            .err = m_process.readAllStandardError().toStdString(),
            .signal = exited ? 0 : m_process.exitCode()};
}

Words wordsOf(const QString& line)
{
    Words words;
    for (const QString& word : line.split(' ', Qt::SkipEmptyParts)) {
        words.push_back(word.toStdString());
    }
    return words;
}

Words smallRun(Words arguments)
{
    arguments.insert(arguments.end(),
                     {"--data", "demo", "--batch_size", "4", "--max_train_samples", "24", "--max_eval_samples", "12",
                      "--max_seconds", "0.5", "--threads", "1", "--device", "cpu"});
    return arguments;
}

} // namespace headroom::test
