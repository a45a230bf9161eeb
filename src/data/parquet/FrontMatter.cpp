#include "data/parquet/FrontMatter.h"

#include "core/Trimmed.h"

#include <algorithm>
#include <string>
#include <vector>

namespace headroom {
namespace {

constexpr auto None = std::string_view::npos;
constexpr int MostDepth = 16;

struct Line {
    std::size_t indent = 0;
    std::string_view text;

    bool isItem() const { return text == "-" || text.starts_with("- "); }
};

/// Where the colon after a plain key is.
std::size_t keyEnd(std::string_view text)
{
    if (text.find_first_of("[{\"'") == 0) {
        return None;
    }
    const std::size_t colon = text.find(": ");
    return colon == None && text.ends_with(':') ? text.size() - 1 : colon;
}

/// Takes a scalar off `text`: a quoted one, or else all before any of `ends`.
std::string takeScalar(std::string_view& text, std::string_view ends)
{
    const bool isQuoted = text.find_first_of("\"'") == 0;
    const std::size_t end = std::min(isQuoted ? text.find(text.front(), 1) : text.find_first_of(ends), text.size());
    const std::string_view scalar = isQuoted ? text.substr(1, end - 1) : trimmed(text.substr(0, end));
    text = trimmed(text.substr(std::min(isQuoted ? end + 1 : end, text.size())));
    return std::string(scalar);
}

/// Takes a value in the style of `[a, {b: c}]` off `text`.
Json takeFlow(std::string_view& text, int depth)
{
    const bool isMap = text.starts_with('{');
    if ((!isMap && !text.starts_with('[')) || depth > MostDepth) {
        return takeScalar(text, depth == 0 ? "" : ",]}");
    }
    Json value = isMap ? Json::object() : Json::array();
    const auto skipMark = [&] { text = trimmed(text.substr(text.empty() ? 0 : 1)); };
    for (skipMark(); !text.empty() && text.find_first_of("]}") != 0;) {
        if (isMap) {
            const std::string key = takeScalar(text, ":");
            skipMark();
            value[key] = takeFlow(text, depth + 1);
        } else {
            value.push_back(takeFlow(text, depth + 1));
        }
        if (text.starts_with(',')) {
            skipMark();
        }
    }
    skipMark();
    return value;
}

class BlockParser {
public:
    explicit BlockParser(std::vector<Line> lines)
        : m_lines(std::move(lines))
    {
    }

    /// The value that starts on the next line.
    Json block(int depth)
    {
        const Line line = m_lines[m_next];
        if (depth < MostDepth && line.isItem()) {
            return list(line.indent, depth);
        }
        if (depth < MostDepth && keyEnd(line.text) != None) {
            return map(line.indent, depth);
        }
        ++m_next;
        return flow(line.text, line.indent);
    }

private:
    bool hasNext(std::size_t leastIndent) const
    {
        return m_next < m_lines.size() && m_lines[m_next].indent >= leastIndent;
    }

    Json list(std::size_t indent, int depth)
    {
        Json items = Json::array();
        while (hasNext(indent) && m_lines[m_next].isItem()) {
            Line& line = m_lines[m_next];
            if (const std::string_view rest = trimmed(line.text.substr(1)); rest.empty()) {
                ++m_next;
            } else {
                line = {.indent = line.indent + line.text.size() - rest.size(), .text = rest};
            }
            items.push_back(hasNext(indent + 1) ? block(depth + 1) : Json());
        }
        return items;
    }

    Json map(std::size_t indent, int depth)
    {
        Json members = Json::object();
        while (hasNext(indent) && !m_lines[m_next].isItem() && keyEnd(m_lines[m_next].text) != None) {
            const std::string_view text = m_lines[m_next++].text;
            const std::string key(trimmed(text.substr(0, keyEnd(text))));
            if (const std::string_view rest = trimmed(text.substr(keyEnd(text) + 1)); !rest.empty()) {
                members[key] = flow(rest, indent + 1);
            } else if (hasNext(indent + 1) || (hasNext(indent) && m_lines[m_next].isItem())) {
                members[key] = block(depth + 1);
            }
        }
        return members;
    }

    /// It runs on over the lines that are indented so far.
    Json flow(std::string_view start, std::size_t leastIndent)
    {
        std::string whole(start);
        while (hasNext(leastIndent)) {
            whole.append(" ").append(m_lines[m_next++].text);
        }
        std::string_view text = whole;
        return takeFlow(text, 0);
    }

    std::vector<Line> m_lines;
    std::size_t m_next = 0;
};

/// The key's line, and those under it, without comments.
std::vector<Line> linesOf(std::string_view markdown, std::string_view key)
{
    std::vector<Line> lines;
    for (bool isFirst = true; !markdown.empty(); isFirst = false) {
        const std::string_view whole = markdown.substr(0, markdown.find('\n'));
        markdown.remove_prefix(std::min(whole.size() + 1, markdown.size()));
        const Line line{.indent = whole.find_first_not_of(' '), .text = trimmed(whole.substr(0, whole.find(" #")))};
        if (isFirst != whole.starts_with("---")) {
            break;
        }
        if (line.text.empty() || line.text.starts_with('#')) {
            continue;
        }
        const bool isTop = line.indent == 0 && !line.isItem();
        if (isTop && !lines.empty()) {
            break;
        }
        if (!lines.empty() || (isTop && line.text.substr(0, keyEnd(line.text)) == key)) {
            lines.push_back(line);
        }
    }
    return lines;
}

} // namespace

Json frontMatter(std::string_view markdown, std::string_view key)
{
    constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
    markdown.remove_prefix(markdown.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
    markdown.remove_prefix(std::min(markdown.find_first_not_of("\r\n"), markdown.size()));
    std::vector<Line> lines = linesOf(markdown, key);
    return lines.empty() ? Json() : memberOr(BlockParser(std::move(lines)).block(0), key, Json());
}

} // namespace headroom
