#pragma once

#include "core/Json.h"

#include <QProcess>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headroom::test {

using Words = std::vector<std::string>;

struct Outcome {
    int exitCode = -1; ///< -1 if a signal ended it
    std::string out;
    std::string err;
    int signal = 0; ///< that which ended it, if any did

    Json json() const { return parseJson(out, "Standard output"); }
    std::vector<Json> jsonLines() const;
};

/// What a program is started under.
struct Circumstances {
    std::map<std::string, std::string> environment; ///< over the test's own
    bool obeysPermissions = false;                  ///< even if it is root's
    std::optional<std::int64_t> maxFileBytes;
    std::optional<std::filesystem::path> launcher; ///< is started in its place, with the arguments
};

/// With the library of tests/standin that has this name preloaded, and its `settings` in the environment.
Circumstances withStandIn(std::string_view name, std::map<std::string, std::string> settings);

/// The real `headroom`, started in `folder` with no display. It is killed if it outlives this.
class Program {
public:
    /// Its standard error goes to the device `terminal`, if one is given.
    Program(const std::filesystem::path& folder, const Words& arguments, const std::filesystem::path& terminal = {});
    Program(const Circumstances& circumstances, const std::filesystem::path& folder, const Words& arguments,
            const std::filesystem::path& terminal = {});

    /// False if the program ends first. If neither happens for minutes, it is killed and the case fails with its
    /// output.
    bool runUntil(const std::function<bool()>& condition);
    /// By SIGSTOP. False if it ends first.
    bool runUntilFrozen();
    void sendSignal(int number);
    Outcome finish();

private:
    QProcess m_process;
};

/// A command line with no quotes, parted at its spaces.
Words wordsOf(const QString& line);

/// `arguments`, then those of a small run on the demo, each of whose steps takes a moment.
Words smallRun(Words arguments);

} // namespace headroom::test

/// Verifies the exit code, and shows standard error if it is another.
#define EXPECT_EXIT(outcome, code)                                                                                     \
    QVERIFY2((outcome).exitCode == (code), (std::to_string((outcome).exitCode) + ": " + (outcome).err).c_str())
