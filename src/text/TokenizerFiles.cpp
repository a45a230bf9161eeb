#include "text/TokenizerFiles.h"

#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "formats/GitLfs.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The configs come first.
constexpr auto Names = std::to_array<std::string_view>(
    {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "tokenizer.json", "vocab.txt",
     "vocab.json", "merges.txt", "spiece.model", "sentencepiece.bpe.model"});

std::string bytesOf(const File& file)
{
    std::string content(file.size(), '\0');
    file.readAt(0, std::as_writable_bytes(std::span(content)));
    return content;
}

} // namespace

FileNames tokenizerFileNames()
{
    return Names;
}

FileNames tokenizerConfigNames()
{
    return {Names.begin(), std::ranges::find(Names, "tokenizer.json")};
}

TokenizerFiles::TokenizerFiles(fs::path folder)
    : m_folder(std::move(folder))
{
    std::error_code ignored;
    if (!fs::is_directory(m_folder, ignored)) {
        throw badInput("Expected a folder with a tokenizer's files, but {} is not a folder.", m_folder.string());
    }
    for (const std::string_view name : tokenizerFileNames()) {
        if (fs::is_regular_file(m_folder / name, ignored)) {
            m_open.emplace(name, File(m_folder / name, File::Mode::Read));
        }
    }
}

TokenizerFiles::TokenizerFiles(std::string_view name, std::string content)
{
    m_made.emplace(name, std::move(content));
}

std::string TokenizerFiles::read(std::string_view name) const
{
    if (const auto made = m_made.find(name); made != m_made.end()) {
        return made->second;
    }
    const auto open = m_open.find(name);
    if (open == m_open.end()) {
        throw badInput("The tokenizer in {} needs {}, which is missing.", m_folder.string(), name);
    }
    std::string content = bytesOf(open->second);
    if (content.starts_with(GitLfsPointerStart)) {
        throw badInput("{} is only Git LFS's pointer to the file. Run git lfs pull there.", pathOf(name));
    }
    return content;
}

void TokenizerFiles::copyTo(const fs::path& folder) const
{
    createFolder(folder);
    for (const auto& [name, file] : m_open) {
        writeFileAtomically(folder / name, bytesOf(file));
    }
    for (const auto& [name, content] : m_made) {
        writeFileAtomically(folder / name, content);
    }
    for (const std::string_view name : tokenizerFileNames()) {
        if (std::error_code error; !has(name) && !fs::remove(folder / name, error) && error) {
            throw failure("Cannot remove {}: {}.", (folder / name).string(), error.message());
        }
    }
}

} // namespace headroom
