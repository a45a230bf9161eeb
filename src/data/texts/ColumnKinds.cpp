#include "data/texts/ColumnKinds.h"

#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <unordered_set>

namespace headroom {
namespace {

constexpr std::size_t SampledCells = 500;
constexpr double MostWordsOfAClass = 4;
constexpr std::size_t MostClasses = 1'000;

std::vector<std::string_view> sampleOf(const Column& column)
{
    std::vector<std::string_view> cells;
    const std::size_t step = (column.values.size() / SampledCells) + 1;
    for (std::size_t row = 0; row < column.values.size(); row += column.values[row].empty() ? 1 : step) {
        if (!column.values[row].empty()) {
            cells.emplace_back(column.values[row]);
        }
    }
    return cells;
}

/// Of a list, in its first item. Chinese and Japanese have no spaces, and about two characters to a word.
double wordsIn(std::string_view cell)
{
    double words = 0;
    bool counted = false;
    for (const unsigned char byte : cell.substr(0, cell.find(ItemSeparator))) {
        const bool isLetter = byte >= 0x80 || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
        if (byte >= 0xE3 && byte <= 0xE9) {
            words += 0.5;
        } else if (isLetter && !counted) {
            ++words;
        }
        counted = byte > ' ' && (counted || isLetter);
    }
    return words;
}

} // namespace

double meanWords(const Column& column)
{
    const std::vector<std::string_view> cells = sampleOf(column);
    double words = 0;
    for (const std::string_view cell : cells) {
        words += wordsIn(cell);
    }
    return cells.empty() ? 0 : words / static_cast<double>(cells.size());
}

bool isTerse(const Column& column)
{
    return meanWords(column) <= MostWordsOfAClass;
}

bool hasFewValues(const Column& column)
{
    std::unordered_set<std::string_view> values;
    std::size_t filled = 0;
    for (const std::string& cell : column.values) {
        if (!cell.empty() && values.size() <= MostClasses) {
            values.insert(cell);
            ++filled;
        }
    }
    return filled > 0 && values.size() <= MostClasses && values.size() * 2 <= filled;
}

bool looksLikeClasses(const Column& column)
{
    return hasFewValues(column) && isTerse(column);
}

bool looksLikeProse(const Column& column)
{
    return meanWords(column) >= 1.5 && !looksLikeClasses(column);
}

bool listsSounds(const Column& column)
{
    const std::vector<std::string_view> cells = sampleOf(column);
    const auto isSound = [](std::string_view cell) { return hasAudioExtension(cell); };
    return isFileColumnName(column.name) || std::ranges::count_if(cells, isSound) * 2 > std::ssize(cells);
}

} // namespace headroom
