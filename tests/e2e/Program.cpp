#include "tests/e2e/Program.h"

#include "tests/support/Paths.h"

#include <csignal>
#include <fstream>
#include <sstream>

namespace headroom::test {

std::vector<Json> Outcome::jsonLines() const
{
    std::vector<Json> lines;
    std::istringstream stream(out);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(parseJson(line, "A line of standard output"));
    }
    return lines;
}

Program::Program(const std::filesystem::path& folder, const Words& arguments, const std::filesystem::path& terminal)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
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
    m_process.start(QString::fromStdString((buildFolder() / "bin/headroom").string()), words);
    m_process.waitForStarted(-1);
}

bool Program::runUntil(const std::function<bool()>& condition)
{
    while (m_process.state() == QProcess::Running && !condition()) {
        m_process.waitForFinished(10);
    }
    return m_process.state() == QProcess::Running;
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
    std::int64_t peakKibibytes = 0;
    runUntil([&] {
        std::ifstream status(fmt::format("/proc/{}/status", m_process.processId()));
        for (std::string word; status >> word;) {
            if (word == "VmHWM:") {
                status >> peakKibibytes;
            }
        }
        return false;
    });
    const bool exited = m_process.error() != QProcess::FailedToStart && m_process.exitStatus() == QProcess::NormalExit;
    return {.exitCode = exited ? m_process.exitCode() : -1,
            .out = m_process.readAllStandardOutput().toStdString(),
            .err = m_process.readAllStandardError().toStdString(),
            .peakBytes = peakKibibytes * 1024};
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
