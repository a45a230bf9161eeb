#include "data/tables/JsonTable.h"

#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/JsonRows.h"
#include "data/tables/Records.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <unordered_map>

namespace headroom {
namespace {

/// More than this are no slips: the file is not JSON Lines.
constexpr std::size_t MostBrokenLines = 100;
/// The column of a value that has no key of its own.
constexpr const char* ValueColumn = "value";

/// Of an object, with a glance at what it holds.
struct Member {
    std::string key;
    JsonText value;
    std::string firstKey;
    JsonText first;

    bool holdsRows() const { return first.isContainer(); }
    bool listsSounds() const { return value.isList() && hasAudioExtension(first.scalar()); }
};

using Members = std::vector<Member>;

/// Empty if there are too many for anything but rows.
Members membersOf(const JsonText& object)
{
    Members members;
    object.forEach([&](const std::string& key, const JsonText& value) {
        if (members.size() > MostColumns) {
            return;
        }
        Member& member = members.emplace_back(Member{.key = key, .value = value});
        value.forFirst([&](const std::string& firstKey, const JsonText& first) {
            member.firstKey = firstKey;
            member.first = first;
        });
    });
    return members.size() > MostColumns ? Members() : members;
}

template <typename Test>
Members those(Members members, const Test& test)
{
    std::erase_if(members, [&](const Member& member) { return !std::invoke(test, member); });
    return members;
}

std::vector<std::string> textsOf(const JsonText& list)
{
    std::vector<std::string> texts;
    list.forEach([&](const std::string& /*key*/, const JsonText& item) {
        if (texts.size() <= MostColumns) {
            texts.push_back(item.scalar());
        }
    });
    return texts;
}

class Finder {
public:
    explicit Finder(Grid& grid)
        : m_grid(grid)
        , m_rows(grid)
    {
    }

    void addRow(const JsonText& row, const std::vector<std::string>& names = {})
    {
        if (row.isList()) {
            m_rows.addList(row, names);
        } else {
            m_rows.add(row, m_grid.holdsTexts ? "text" : "file");
        }
    }

    /// `names` are those of the columns, if the rows turn out to be lists.
    void addTable(const JsonText& table, const std::vector<std::string>& names = {})
    {
        if (table.isList()) {
            table.forEach([&](const std::string& /*key*/, const JsonText& row) { addRow(row, names); });
            return;
        }
        const Members members = membersOf(table);
        const bool keyedByFile = std::ranges::any_of(members, hasAudioExtension, &Member::key);
        const Members containers = those(members, [](const Member& member) { return member.value.isContainer(); });
        if (keyedByFile || containers.empty() ||
            !(addGroups(containers) || addColumns(containers) || addWrapped(containers))) {
            addKeyed(table);
        }
    }

private:
    /// {"train": [rows], "test": [rows]}, or {"dog": [files], "cat": [files]}.
    bool addGroups(const Members& members)
    {
        const Members splits = those(members, [](const Member& member) {
            return isSplitName(member.key) &&
                   (member.holdsRows() || member.listsSounds() || hasAudioExtension(member.firstKey));
        });
        const Members lists = those(members, &Member::listsSounds);
        const bool classes = lists.size() == members.size() && lists.size() > std::max<std::size_t>(1, splits.size()) &&
                             std::ranges::none_of(lists, isFileColumnName, &Member::key);
        const bool bySplit = splits.size() * 2 > (classes ? members : those(members, &Member::holdsRows)).size();
        if (!bySplit && !classes) {
            return false;
        }
        for (const Member& group : bySplit ? splits : lists) {
            std::size_t row = m_grid.rows.size();
            for (addTable(group.value); row < m_grid.rows.size(); ++row) {
                m_rows.setText(row, bySplit ? "split" : "label", group.key);
            }
        }
        return true;
    }

    /// {"file": [...], "label": [...]}, or as pandas has it, {"file": {"0": ...}, "label": {"0": ...}}.
    bool addColumns(const Members& members)
    {
        const Members lists = those(members, [](const Member& member) { return member.value.isList(); });
        const auto listsFiles = [](const Member& member) {
            return member.listsSounds() || isFileColumnName(member.key);
        };
        const bool plain = std::ranges::none_of(lists, &Member::holdsRows);
        const bool familiar = std::ranges::any_of(lists, listsFiles) || (plain && m_grid.holdsTexts) ||
                              (plain && std::ranges::any_of(lists, isFamiliarColumnName, &Member::key));
        if (lists.size() == members.size() && familiar && !std::ranges::all_of(lists, &Member::holdsRows)) {
            addListedColumns(lists);
            return true;
        }
        const auto isColumn = [](const Member& member) {
            return hasAudioExtension(member.firstKey)
                       ? !member.first.isObject()
                       : isFamiliarColumnName(member.key) || numberIn(member.firstKey).has_value();
        };
        const bool alike = std::ranges::all_of(
            members, [&](const Member& member) { return member.firstKey == members.front().firstKey; });
        if (lists.empty() && alike && std::ranges::any_of(members, isColumn) &&
            (members.size() > 1 || !members.front().first.isObject())) {
            addKeyedColumns(members);
            return true;
        }
        return false;
    }

    void addListedColumns(const Members& columns)
    {
        const std::size_t start = m_grid.rows.size();
        for (const Member& column : columns) {
            const std::size_t known = m_grid.rows.size();
            std::size_t row = start;
            column.value.forEach([&](const std::string& /*key*/, const JsonText& value) {
                m_rows.set(row < m_grid.rows.size() ? row : m_rows.addEmpty(value), column.key, value);
                ++row;
            });
            if (&column != &columns.front() && row != known) {
                throw badInput("In {}, the column {} has {} values and {} has {}. Expected one in each for every row.",
                               m_grid.name, columns.front().key, known - start, column.key, row - start);
            }
        }
    }

    void addKeyedColumns(const Members& columns)
    {
        std::unordered_map<std::string, std::size_t> rows;
        for (const Member& column : columns) {
            column.value.forEach([&](const std::string& key, const JsonText& value) {
                const auto [row, isNew] = rows.try_emplace(key, m_grid.rows.size());
                m_rows.set(isNew ? m_rows.addEmpty(value) : row->second, column.key, value);
            });
        }
        const std::string name = keyColumn();
        for (const auto& [key, row] : rows) {
            m_rows.setText(row, name, key);
        }
    }

    /// {"data": [rows], "version": 2}. Objects that each hold objects are more likely rows.
    bool addWrapped(const Members& members)
    {
        const auto isTable = [&](const Member& member) {
            return member.key == "data" || hasAudioExtension(member.firstKey) ||
                   (member.holdsRows() && (member.value.isList() || members.size() == 1));
        };
        const Members tables = those(members, isTable);
        if (tables.empty()) {
            return false;
        }
        const auto names = std::ranges::find(members, "columns", &Member::key);
        const auto likeliest = std::ranges::max_element(
            tables, {}, [](const Member& member) { return std::pair(member.key == "data", member.value.bytes()); });
        addTable(likeliest->value, names == members.end() ? std::vector<std::string>() : textsOf(names->value));
        return true;
    }

    /// {"id1": {...}, "id2": {...}}, or {"a.wav": "dog"}.
    void addKeyed(const JsonText& table)
    {
        std::size_t row = m_grid.rows.size();
        table.forEach([&](const std::string& /*key*/, const JsonText& value) { m_rows.add(value, ValueColumn); });
        const std::string name = keyColumn();
        table.forEach([&](const std::string& key, const JsonText& /*value*/) { m_rows.setText(row++, name, key); });
    }

    /// The same for every split.
    std::string keyColumn()
    {
        if (m_keyColumn.empty()) {
            m_keyColumn = m_rows.has("id") ? "_id" : "id";
        }
        return m_keyColumn;
    }

    Grid& m_grid;
    JsonRows m_rows;
    std::string m_keyColumn;
};

/// Skips spaces, and the commas that some put between the lines.
bool hasMore(std::string_view& text, std::int64_t& line)
{
    const std::string_view gap = text.substr(0, text.find_first_not_of(" \t\n,"));
    line += std::ranges::count(gap, '\n');
    text.remove_prefix(gap.size());
    return !text.empty();
}

/// Whether text whose first value is broken has a row on each line.
bool looksLikeLines(std::string_view text, bool namedLines)
{
    text = withoutSpaces(text);
    const std::string_view first = text.substr(0, text.find('\n'));
    const std::string_view last = text.substr(text.rfind('\n') + 1);
    if (first.size() == text.size()) {
        return false;
    }
    if (first.starts_with('[')) {
        return first.ends_with(']');
    }
    return namedLines || (first != "{" && last.starts_with('{') && last.ends_with('}'));
}

void leaveOutLine(Grid& grid, std::int64_t line, const Error& error)
{
    const std::string_view reason = error.what();
    grid.problems.push_back({.kind = "malformed_row",
                             .item = grid.name,
                             .message = fmt::format("Line {} of {} is not valid JSON{}. It is left out.", line,
                                                    grid.name, reason.substr(reason.find(':')))});
    if (grid.problems.size() > MostBrokenLines) {
        throw badInput("{} More than {} lines are like it, so the table is not read.", grid.problems.front().message,
                       MostBrokenLines);
    }
}

} // namespace

void addJsonRows(Grid& grid, std::string_view text)
{
    Finder finder(grid);
    const bool namedLines = !caseless(grid.name).ends_with(".json");
    for (std::int64_t line = 1; hasMore(text, line);) {
        const bool first = grid.rows.empty() && grid.problems.empty();
        // One value over many lines, or many on one, cannot go on after a fault.
        const bool lines = !first || (namedLines && text.starts_with('{'));
        JsonText value;
        try {
            value = JsonText::take(text, line);
        } catch (const Error& error) {
            if (!lines && !looksLikeLines(text, namedLines)) {
                throw badInput("{} is not valid JSON, at {}.", grid.name, error.what());
            }
            leaveOutLine(grid, line, error);
            text.remove_prefix(std::min(text.find('\n'), text.size()));
            continue;
        }
        if (lines || hasMore(text, line)) {
            finder.addRow(value);
        } else {
            finder.addTable(value);
        }
    }
}

} // namespace headroom
