#pragma once

#include <filesystem>
#include <string>

namespace headroom::test {

/// A pseudo-terminal, for a program to show its progress on.
class Terminal {
public:
    Terminal();
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    std::filesystem::path device() const;
    /// All that has been written to it so far. A program that writes much waits for this to be called.
    const std::string& read();

private:
    int m_descriptor;
    std::string m_written;
};

} // namespace headroom::test
