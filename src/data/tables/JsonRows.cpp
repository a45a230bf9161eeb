#include "data/tables/JsonRows.h"

#include "data/tables/TableText.h"

namespace headroom {

JsonRows::JsonRows(Grid& grid)
    : m_grid(grid)
{
    grid.named = true;
}

std::size_t JsonRows::addEmpty(const JsonText& at)
{
    m_grid.addRow(at.line());
    return m_grid.rows.size() - 1;
}

std::size_t JsonRows::add(const JsonText& row, const std::string& otherwise)
{
    const std::size_t place = addEmpty(row);
    set(place, row.isObject() ? std::string() : otherwise, row);
    return place;
}

std::size_t JsonRows::addList(const JsonText& row, const std::vector<std::string>& names)
{
    const std::size_t place = addEmpty(row);
    std::size_t count = 0;
    row.forEach([&](const std::string& /*key*/, const JsonText& item) {
        set(place, count < names.size() ? names[count] : fmt::format("column{}", count + 1), item);
        ++count;
    });
    if (place == 0 && names.empty()) {
        m_grid.named = false;
    }
    m_grid.rows.back().cells = static_cast<std::int32_t>(count);
    return place;
}

void JsonRows::set(std::size_t row, const std::string& column, const JsonText& value)
{
    put(row, column, value, false);
}

void JsonRows::setText(std::size_t row, const std::string& column, std::string_view text)
{
    m_grid.cell(row, placeOf(column)) = withoutSpaces(text);
}

void JsonRows::put(std::size_t row, const std::string& column, const JsonText& value, bool inList)
{
    if (value.isContainer()) {
        value.forEach([&](const std::string& key, const JsonText& item) {
            const bool nests = value.isObject() && !column.empty();
            put(row, column + (nests ? "." : "") + std::string(withoutSpaces(key)), item, inList || value.isList());
        });
        return;
    }
    const std::string text = value.scalar();
    if (!inList) {
        setText(row, column, text);
    } else if (const std::string_view item = withoutSpaces(text); !item.empty()) {
        const std::size_t place = placeOf(column);
        std::string& cell = m_grid.cell(row, place);
        cell.append(cell.empty() ? 0 : 1, m_grid.holdsTexts ? ItemSeparator : ListSeparator).append(item);
        m_grid.columns[place].holdsLists = true;
    }
}

std::size_t JsonRows::placeOf(const std::string& column)
{
    const auto [place, isNew] = m_places.try_emplace(column, m_grid.columns.size());
    if (isNew) {
        m_grid.cell(0, place->second);
        m_grid.columns.back().name = column;
    }
    return place->second;
}

} // namespace headroom
