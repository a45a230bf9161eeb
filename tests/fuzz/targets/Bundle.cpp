#include "tests/fuzz/targets/Bundle.h"

#include <algorithm>

namespace headroom::fuzz {
namespace {

constexpr std::string_view Opening = "\n==> ";
constexpr std::string_view Closing = " <==\n";
constexpr std::size_t MostFiles = 32;

bool staysInside(std::string_view name)
{
    return !name.starts_with('/') && name.find("..") == std::string_view::npos &&
           name.find('\0') == std::string_view::npos;
}

/// Takes what comes before `mark` off `text`, and the mark too.
std::string_view takeUntil(std::string_view& text, std::string_view mark)
{
    const std::string_view taken = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
    return taken;
}

} // namespace

std::string bundled(const Files& files)
{
    std::string bundle;
    for (const auto& [name, content] : files) {
        bundle.append(Opening).append(name).append(Closing).append(content);
    }
    return bundle;
}

Files unbundled(std::string_view bundle)
{
    Files files;
    for (takeUntil(bundle, Opening); !bundle.empty() && files.size() < MostFiles;) {
        std::string_view content = takeUntil(bundle, Opening);
        if (const std::string_view name = takeUntil(content, Closing); staysInside(name)) {
            files.emplace(name, content);
        }
    }
    return files;
}

} // namespace headroom::fuzz
