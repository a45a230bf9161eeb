#include "data/texts/ColumnKinds.h"

#include "data/Names.h"
#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <cmath>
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

bool isDocumentName(std::string_view cell)
{
    constexpr auto Extensions = std::to_array<std::string_view>({"txt", "md", "pdf", "htm", "html", "doc", "docx"});
    return isAmong(lastKeyOf(cell), Extensions);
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

bool looksLikeMeasurements(const Column& column)
{
    constexpr std::size_t MostGrades = 11; // as from 0 to 5 stars, in halves
    std::unordered_set<double> numbers;
    for (const std::string_view cell : sampleOf(column)) {
        const std::optional<double> number = numberIn(cell);
        if (!number) {
            return false;
        }
        numbers.insert(*number);
    }
    return numbers.size() > MostGrades &&
           std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); });
}

bool listsSounds(const Column& column)
{
    const std::vector<std::string_view> cells = sampleOf(column);
    const auto isSound = [](std::string_view cell) { return hasAudioExtension(cell); };
    const auto areMostly = [&](const auto& test) { return std::ranges::count_if(cells, test) * 2 > std::ssize(cells); };
    return areMostly(isSound) || (isFileColumnName(column.name) && !areMostly(isDocumentName));
}

} // namespace headroom
