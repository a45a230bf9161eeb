#include "system/Secrets.h"

#include "core/Error.h"
#include "system/Folders.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::initializer_list<const char*> TokenVariables{"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"};

/// Where huggingface_hub keeps one, and then where it may have left one before the variables were set that move it.
std::vector<fs::path> tokenFiles()
{
    std::vector<fs::path> files;
    try {
        if (const fs::path file = pathFromEnvironment({"HF_TOKEN_PATH"}, {}); !file.empty()) {
            files.push_back(file);
        }
        for (const auto& [variable, below] : {std::pair("HF_HOME", "token"), {"XDG_CACHE_HOME", "huggingface/token"}}) {
            if (const fs::path folder = pathFromEnvironment({variable}, {}); !folder.empty()) {
                files.push_back(folder / below);
            }
        }
        files.push_back(homeFolder() / ".cache/huggingface/token");
        files.push_back(homeFolder() / ".huggingface/token");
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a container's user may have no home to keep one in
    }
    return files;
}

bool holdsTokenOf(std::string_view text, std::istream&& words)
{
    // Shorter words are keys, or stand-ins such as "none". A token's name is in brackets.
    constexpr std::size_t ShortestToken = 16;
    for (std::string word; words >> word;) {
        if (word.size() >= ShortestToken && !word.starts_with('[') && text.find(word) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string tokenInUse()
{
    std::string token;
    std::istringstream(firstVariableOf(TokenVariables).value_or("")) >> token;
    if (const std::vector<fs::path> files = tokenFiles(); token.empty() && !files.empty()) {
        std::ifstream(files.front()) >> token;
    }
    return token;
}

bool holdsToken(std::string_view text)
{
    const auto inVariable = [&](const char* name) {
        return holdsTokenOf(text, std::istringstream(environmentVariable(name).value_or("")));
    };
    const auto inFile = [&](const fs::path& file) {
        return holdsTokenOf(text, std::ifstream(file)) ||
               holdsTokenOf(text, std::ifstream(file.parent_path() / "stored_tokens"));
    };
    return std::ranges::any_of(TokenVariables, inVariable) || std::ranges::any_of(tokenFiles(), inFile);
}

} // namespace headroom
