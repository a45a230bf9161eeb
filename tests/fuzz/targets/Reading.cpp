#include "tests/fuzz/targets/Reading.h"

#include "core/Error.h"

#include <fstream>

namespace fs = std::filesystem;

namespace headroom::fuzz {

Reading::Reading(Files files, fs::path folder)
    : m_files(std::move(files))
    , m_folder(std::move(folder))
{
    fs::remove_all(m_folder); // what a crash left
    fs::create_directories(m_folder);
    for (const auto& [name, content] : m_files) {
        write(name, content);
    }
}

Reading::~Reading()
{
    std::error_code ignored;
    fs::remove_all(m_folder, ignored);
}

std::string_view Reading::content(const std::string& name) const
{
    const auto found = m_files.find(name);
    return found == m_files.end() ? std::string_view() : found->second;
}

void Reading::write(const std::string& name, std::string_view content) const
{
    const fs::path file = m_folder / name;
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    std::ofstream(file, std::ios::binary) << content;
}

void Reading::attempt(const std::function<void()>& parse)
{
    try {
        parse();
    } catch (const Error& error) {
        m_refusals.emplace_back(error.what());
    }
}

void require(bool holds, const char* promise)
{
    if (!holds) {
        throw std::logic_error(fmt::format("Expected that {}.", promise));
    }
}

} // namespace headroom::fuzz
