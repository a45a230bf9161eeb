#pragma once

#include "tests/fuzz/targets/Bundle.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace headroom::fuzz {

/// One input, laid out in a folder that is removed afterwards.
class Reading {
public:
    Reading(Files files, std::filesystem::path folder);
    ~Reading();
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;

    const Files& files() const { return m_files; }
    /// Empty if the input has no such file.
    std::string_view content(const std::string& name) const;

    const std::filesystem::path& folder() const { return m_folder; }
    /// Adds a file to the folder, or replaces one. A name that the disk refuses is passed over.
    void write(const std::string& name, std::string_view content) const;

    /// A parser may refuse its input with an Error, which is noted. Anything else that it throws is a fault.
    void attempt(const std::function<void()>& parse);
    const std::vector<std::string>& refusals() const { return m_refusals; }

private:
    Files m_files;
    std::filesystem::path m_folder;
    std::vector<std::string> m_refusals;
};

/// Makes it a fault if what a parser accepted breaks one of its promises.
void require(bool holds, const char* promise);

} // namespace headroom::fuzz
