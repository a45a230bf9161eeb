#include "app/Console.h"

#include "core/Units.h"
#include "metrics/Metric.h"
#include "system/Terminal.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

using namespace std::chrono_literals;

namespace headroom {
namespace {

constexpr std::string_view EraseLine = "\r\x1b[K";
constexpr int BarColumns = 20;

std::string barOf(double share)
{
    const auto filled = static_cast<std::size_t>(std::min(share, 1.0) * BarColumns);
    return fmt::format("[{:<{}}] ", std::string(filled, '='), BarColumns);
}

std::string_view prefixOf(Severity severity)
{
    if (severity == Severity::Error) {
        return "Error: ";
    }
    return severity == Severity::Warning ? "Warning: " : "";
}

} // namespace

Console::Console()
    : m_onTerminal(errorStreamIsTerminal())
    , m_lastStatus(std::chrono::steady_clock::now())
{
}

Console::~Console()
{
    clearStatus();
}

void Console::setMuted(bool muted)
{
    const std::scoped_lock lock(m_mutex);
    m_muted = muted;
}

void Console::print(std::string_view line)
{
    const std::scoped_lock lock(m_mutex);
    clearStatus();
    if (!write(stdout, fmt::format("{}\n", line))) {
        throw failure("Cannot write to standard output: {}.", std::generic_category().message(errno));
    }
}

void Console::tell(std::string_view line)
{
    const std::scoped_lock lock(m_mutex);
    clearStatus();
    write(stderr, fmt::format("{}\n", line));
}

void Console::tell(const Notice& notice)
{
    const bool isList = notice.detail.find('\n') != std::string::npos;
    std::string text = fmt::format("{}{}.", prefixOf(notice.severity), notice.title);
    if (!notice.detail.empty()) {
        text += isList ? "\n  " : " ";
    }
    for (const char character : notice.detail) {
        text += character;
        text += character == '\n' ? "  " : "";
    }
    tell(text);
}

void Console::showStatus(std::string_view text, double share, bool milestone)
{
    const std::scoped_lock lock(m_mutex);
    const auto now = std::chrono::steady_clock::now();
    if (!milestone && now - m_lastStatus < (m_onTerminal ? 50ms : 5000ms)) {
        return;
    }
    m_lastStatus = now;
    if (!m_onTerminal) {
        write(stderr, fmt::format("{}\n", text));
        return;
    }
    // A line that wraps could not be redrawn, so the bar goes first, and then the end of the text.
    const int columns = std::max(terminalColumns() - 1, 1);
    const bool withBar = share >= 0 && std::ssize(text) + BarColumns + 3 <= columns;
    write(stderr, fmt::format("{}{}{:.{}}", EraseLine, withBar ? barOf(share) : "", text, columns));
    m_statusShown = true;
}

void Console::showProgress(const Progress& progress)
{
    const auto amount = progress.inBytes ? formatBytes : formatCount;
    if (progress.total > 0) {
        const std::string left =
            progress.secondsLeft ? fmt::format(", {} left", formatDuration(*progress.secondsLeft)) : "";
        showStatus(
            fmt::format("{}: {} of {}{}", progress.activity, amount(progress.done), amount(progress.total), left),
            static_cast<double>(progress.done) / static_cast<double>(progress.total));
    } else {
        showStatus(progress.done > 0 ? progress.activity + ": " + amount(progress.done) : progress.activity, -1);
    }
}

bool Console::write(std::FILE* stream, std::string_view text) const
{
    return m_muted || (std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0);
}

void Console::clearStatus()
{
    if (std::exchange(m_statusShown, false)) {
        write(stderr, EraseLine);
    }
}

Error asError(const std::exception& exception)
{
    const auto* error = dynamic_cast<const Error*>(&exception);
    return error != nullptr ? *error : failure("{}", exception.what());
}

int report(const Error& error, Console& console)
{
    console.tell(fmt::format("{}{}", error.kind() == ErrorKind::Stopped ? "" : "Error: ", error.what()));
    return static_cast<int>(error.kind());
}

std::string formatFields(const Fields& fields, int indent)
{
    std::size_t width = 0;
    for (const auto& field : fields) {
        width = std::max(width, field.first.size());
    }
    std::vector<std::string> lines;
    lines.reserve(fields.size());
    for (const auto& [name, value] : fields) {
        lines.push_back(fmt::format("{:{}}{:{}}  {}", "", indent, name, width, value));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string formatScores(const Scores& scores)
{
    std::vector<std::string> parts;
    parts.reserve(scores.size());
    for (const auto& [name, score] : scores) {
        parts.push_back(fmt::format("{} {}", name, formatScore(name, score)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string shellWord(const std::filesystem::path& path)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
    };
    std::string text = path.string();
    if (std::ranges::all_of(text, isPlain)) {
        return text;
    }
    for (std::size_t at = text.find('\''); at != std::string::npos; at = text.find('\'', at + 4)) {
        text.replace(at, 1, R"('\'')");
    }
    return '\'' + text + '\'';
}

} // namespace headroom
