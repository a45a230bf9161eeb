#pragma once

#include "core/Job.h"
#include "core/Scores.h"

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace headroom {

/// Results go to standard output; progress and warnings to standard error. Safe from any thread.
class Console {
public:
    Console();
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// While it is, nothing is written.
    void setMuted(bool muted);

    /// Writes a line of results. Throws if it cannot, since that result is then lost.
    void print(std::string_view line);
    /// Writes a line to standard error. Never throws: a run outlives its terminal.
    void tell(std::string_view line);
    void tell(const Notice& notice);

    /// On a terminal, one line that is redrawn, with a bar if `share` is from 0 to 1. Elsewhere, a line every few
    /// seconds, and at once for a `milestone`.
    void showStatus(std::string_view text, double share, bool milestone = false);
    void showProgress(const Progress& progress);

private:
    bool write(std::FILE* stream, std::string_view text) const;
    void clearStatus();

    std::mutex m_mutex;
    bool m_onTerminal;
    bool m_muted = false;
    bool m_statusShown = false;
    std::chrono::steady_clock::time_point m_lastStatus;
};

Error asError(const std::exception& exception);
/// Tells why the program ends, and gives its exit code.
int report(const Error& error, Console& console);

using Fields = std::vector<std::pair<std::string, std::string>>;

/// Names and values in two columns, a line each.
std::string formatFields(const Fields& fields, int indent = 0);
/// "accuracy 93.8%, loss 0.220".
std::string formatScores(const Scores& scores);
/// For a command that the user may paste into a shell.
std::string shellWord(const std::filesystem::path& path);

} // namespace headroom
