#include "data/images/ClassNames.h"

#include "core/Json.h"
#include "data/FileTree.h"
#include "data/Names.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/Records.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <span>

namespace headroom {
namespace {

constexpr std::size_t MostNames = 30'000;

constexpr auto NameKeys =
    std::to_array<std::string_view>({"name", "class name", "classname", "label name", "class names", "title",
                                     "readable", "class", "label", "category", "names", "classes", "labels"});
constexpr auto NumberKeys = std::to_array<std::string_view>(
    {"id", "index", "idx", "value", "pixel value", "class id", "label id", "class index", "number"});
constexpr auto ColourKeys = std::to_array<std::string_view>({"color", "colour", "rgb", "hex", "rgb values"});
constexpr auto RedKeys = std::to_array<std::string_view>({"r", "red"});

/// A class as it is written. A negative number is of one that masks cannot hold.
struct Written {
    std::string name;
    std::optional<std::int64_t> number;
    std::optional<Rgb> colour;
};

/// pandas may have made it 3.0.
std::optional<std::int64_t> wholeIn(std::string_view text)
{
    const std::optional<double> number = numberIn(text);
    return number && *number == std::floor(*number) && std::abs(*number) < 1e9
               ? std::optional(static_cast<std::int64_t>(*number))
               : std::nullopt;
}

std::optional<Rgb> colourOf(std::span<const std::int64_t> parts)
{
    if (parts.size() != 3 || std::ranges::any_of(parts, [](std::int64_t part) { return part < 0 || part > 255; })) {
        return std::nullopt;
    }
    return Rgb{static_cast<std::uint8_t>(parts[0]), static_cast<std::uint8_t>(parts[1]),
               static_cast<std::uint8_t>(parts[2])};
}

/// The numbers that a word stands for: one, or three for #rrggbb.
std::vector<std::int64_t> numbersOf(std::string_view word)
{
    if (const std::optional<std::int64_t> number = wholeIn(word)) {
        return {*number};
    }
    std::int64_t hex = 0;
    const char* end = std::to_address(word.end());
    if (word.size() == 7 && word.front() == '#' && std::from_chars(&word[1], end, hex, 16).ptr == end) {
        return {hex >> 16, (hex >> 8) & 0xFF, hex & 0xFF};
    }
    return {};
}

/// A name, with the numbers at either side of it.
struct Line {
    std::vector<std::int64_t> before;
    std::string_view name;
    std::vector<std::int64_t> after;
    bool isParted = false; ///< more than a space lies between the name and the numbers after it
};

std::string_view unquoted(std::string_view text)
{
    const bool isQuoted =
        text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
    return isQuoted ? text.substr(1, text.size() - 2) : text;
}

Line lineOf(std::string_view text)
{
    constexpr std::string_view Gaps = " \t,;:=|()[]\"'";
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(Gaps); start != std::string_view::npos;
         start = text.find_first_not_of(Gaps, start + words.back().size())) {
        words.push_back(text.substr(start, text.find_first_of(Gaps, start) - start));
    }
    const auto isText = [](std::string_view word) { return numbersOf(word).empty(); };
    const auto first = std::ranges::find_if(words, isText);
    const auto end = std::find_if(words.rbegin(), std::make_reverse_iterator(first), isText).base();
    Line line;
    for (auto word = words.begin(); word != words.end(); ++word) {
        std::ranges::copy(numbersOf(word < first || word >= end ? *word : ""),
                          std::back_inserter(word < first ? line.before : line.after));
    }
    if (first != end) {
        const std::string_view last = *std::prev(end);
        const std::string_view rest(last.end(), text.end());
        const bool closes =
            rest.starts_with(')') && std::string_view(first->begin(), last.end()).find('(') != std::string_view::npos;
        line.name = std::string_view(first->begin(), last.end() + (closes ? 1 : 0));
        line.isParted = end != words.end() && std::string_view(last.end(), end->begin()) != " ";
    }
    return line;
}

std::optional<Rgb> colourIn(std::string_view text)
{
    return colourOf(lineOf(text).before);
}

/// Nothing unless its numbers are a class's number, its colour, or both.
std::optional<Written> writtenIn(const Line& line)
{
    std::vector<std::int64_t> numbers = line.before;
    numbers.insert(numbers.end(), line.after.begin(), line.after.end());
    Written written{.name = std::string(line.name)};
    if (numbers.size() == 4 && line.before.size() == 3) {
        std::ranges::rotate(numbers, numbers.end() - 1);
    }
    if (numbers.size() == 4 || (numbers.size() == 1 && (line.after.empty() || line.isParted))) { // not "level 2"
        written.number = numbers.front();
    }
    written.colour = colourOf(std::span(numbers).subspan(numbers.size() == 4 ? 1 : 0));
    const bool isWhole =
        !line.name.empty() && (numbers.size() == 1 ? written.number.has_value() : written.colour.has_value());
    return isWhole ? std::optional(written) : std::nullopt;
}

/// The numbers are a part of the names, unless most lines have them.
std::vector<Written> readLines(std::string_view text, const std::string& file)
{
    std::vector<std::string_view> lines = linesOf(text);
    std::erase_if(lines, [](std::string_view line) {
        return line.find_first_not_of(",; \t") == std::string_view::npos || line.starts_with("# ");
    });
    if (lines.size() > 1 && lines[0] == "__ignore__" && lines[1] == "_background_") { // labelme numbers it -1
        lines.erase(lines.begin());
    }
    std::vector<Written> plain;
    std::vector<Written> full;
    std::string_view odd;
    for (const std::string_view line : lines) {
        plain.push_back({.name = std::string(unquoted(line))});
        const Line parts = lineOf(line);
        if (std::optional<Written> written = writtenIn(parts)) {
            full.push_back(std::move(*written));
        } else if (!full.empty() || parts.before.size() + parts.after.size() > 1) { // else a title or a header
            odd = line;
        }
    }
    // Unless they count from 0, lines without numbers above them are classes: "bus", "2 wheeler", "3 wheeler".
    if (full.size() * 2 <= lines.size() ||
        (!writtenIn(lineOf(lines.front())) && !full.front().colour && full.front().number != 0)) {
        return plain;
    }
    if (!odd.empty()) {
        throw badInput("{} gives most classes a number or a colour, but not \"{}\". Write it as the others are.", file,
                       odd);
    }
    return full;
}

bool mayHeadNumbers(const std::string& header)
{
    constexpr auto Others =
        std::to_array<std::string_view>({"r", "red", "g", "green", "b", "blue", "alpha", "count", "counts", "pixels",
                                         "images", "instances", "frequency", "weight", "area", "total"});
    const auto isOther = [&](const std::string& word) { return isAmong(word, Others); };
    return !header.empty() && !isRowNumberName(header) && !isAmong(header, ColourKeys) &&
           std::ranges::none_of(nameParts(header), isOther);
}

/// The column of the classes' numbers: one with a usual header, or else the one of whole numbers that all differ.
/// Empty for none.
std::string numberColumnOf(std::span<const std::string> headers, std::span<const Record> rows, const std::string& file)
{
    if (std::string usual = columnNamed(headers, NumberKeys); !usual.empty()) {
        return usual;
    }
    const std::string names = columnNamed(headers, NameKeys);
    std::vector<std::string> found;
    for (std::size_t place = 0; place < headers.size(); ++place) {
        std::set<std::int64_t> numbers;
        for (const Record& row : rows) {
            if (const auto number = place < row.cells.size() ? wholeIn(row.cells[place]) : std::nullopt) {
                numbers.insert(*number);
            }
        }
        if (numbers.size() == rows.size() && headers[place] != names && mayHeadNumbers(headers[place])) {
            found.push_back(headers[place]);
        }
    }
    if (found.size() > 1) {
        throw badInput("In {}, each of {} could be the classes' values in the masks. Rename the right one to id.", file,
                       listOfNames(found));
    }
    return found.empty() ? "" : found.front();
}

/// Empty unless a header names a column of names. In a list, a lone "title" or "label" is a class.
std::vector<Written> readTable(std::string_view text, const std::string& file)
{
    const bool isList = !hasTableExtension(file);
    const std::vector<Record> records = parseRecords(text);
    const auto isPeer = [](const std::string& cell) {
        return isAmong(cell, NumberKeys) || isAmong(cell, ColourKeys) || isAmong(cell, RedKeys);
    };
    const auto hasNames = [](const Record& record) { return !columnNamed(record.cells, NameKeys).empty(); };
    auto header = std::ranges::find_if(
        records, [&](const Record& record) { return hasNames(record) && std::ranges::any_of(record.cells, isPeer); });
    if (header == records.end() && !isList && !records.empty() && hasNames(records.front()) &&
        std::ranges::none_of(records.front().cells,
                             [](const std::string& cell) { return numberIn(cell).has_value(); })) {
        header = records.begin();
    }
    if (header == records.end()) {
        return {};
    }
    const std::span rows(header + 1, records.end());
    const std::string numbers = numberColumnOf(header->cells, rows, file);
    std::vector<Written> classes;
    for (const Record& record : rows) {
        const auto cellIn = [&](const std::string& column) {
            const auto place =
                static_cast<std::size_t>(std::ranges::find(header->cells, column) - header->cells.begin());
            return column.empty() || place >= record.cells.size() ? std::string() : record.cells[place];
        };
        const auto cell = [&](std::span<const std::string_view> keys) {
            return cellIn(columnNamed(header->cells, keys));
        };
        const auto either = [&](std::string_view key, std::string_view other) { return cell(std::array{key, other}); };
        const std::string channels = fmt::format("{} {} {}", cell(RedKeys), either("g", "green"), either("b", "blue"));
        classes.push_back({.name = cell(NameKeys),
                           .number = wholeIn(cellIn(numbers)),
                           .colour = colourIn(cell(ColourKeys).empty() ? channels : cell(ColourKeys))});
    }
    return classes;
}

std::string textOf(const Json& json)
{
    if (json.is_null()) {
        return {};
    }
    return json.is_string() ? composed(json.get<std::string>()) : toText(json);
}

/// Adds what a name, a number, a colour or an object of them says.
Written withJson(Written written, const Json& json)
{
    if (!json.is_object()) {
        const std::string text = textOf(json);
        if (written.name.empty()) {
            written.name = text;
        } else {
            written.number = wholeIn(text);
            written.colour = colourIn(text);
        }
        return written;
    }
    std::vector<std::string> keys;
    for (const auto& item : json.items()) {
        keys.push_back(item.key());
    }
    const auto member = [&](std::span<const std::string_view> names) {
        const std::string key = columnNamed(keys, names);
        return key.empty() ? std::string() : textOf(json.at(key));
    };
    return {.name = written.name.empty() ? member(NameKeys) : written.name,
            .number = written.number ? written.number : wholeIn(member(NumberKeys)),
            .colour = colourIn(member(ColourKeys))};
}

/// The key of the classes' numbers in a list of objects; empty for none.
std::string numberKeyOf(const Json& json, const std::string& file)
{
    if (!json.is_array() || json.empty() || !json.front().is_object()) {
        return {};
    }
    std::vector<std::string> keys;
    std::vector<Record> rows(json.size());
    for (const auto& item : json.front().items()) {
        keys.push_back(item.key());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row].cells.push_back(json[row].contains(item.key()) ? textOf(json[row][item.key()]) : "");
        }
    }
    return numberColumnOf(keys, rows, file);
}

std::vector<Written> readJson(const Json& json, const std::string& file)
{
    for (const char* key : {"id2label", "label2id", "classes", "labels", "categories", "names"}) {
        if (json.is_object() && json.contains(key) && json[key].is_structured()) {
            return readJson(json[key], file);
        }
    }
    const std::string numberKey = numberKeyOf(json, file);
    std::vector<Written> classes;
    for (const auto& item : json.items()) {
        Written written;
        if (!numberKey.empty() && item.value().contains(numberKey)) {
            written.number = wholeIn(textOf(item.value()[numberKey]));
        }
        if (json.is_object()) {
            written.number = item.value().is_number() ? std::nullopt : wholeIn(item.key());
            written.name = written.number ? "" : composed(item.key());
        }
        classes.push_back(withJson(std::move(written), item.value()));
        if (json.is_object() && !classes.back().number && !classes.back().colour) {
            return {}; // it is about something else
        }
    }
    return classes;
}

std::vector<Written> readAny(const std::string& text, const std::string& file)
{
    if (caseless(file).ends_with(".json") || withoutSpaces(text).starts_with('{')) {
        return readJson(parseJson(text, file), file);
    }
    std::vector<Written> classes = readTable(text, file);
    if (classes.empty()) {
        classes = readLines(text, file);
    }
    if (classes.size() == 1 && !classes.front().number && !classes.front().colour) { // all on one line
        std::string lines = classes.front().name;
        std::ranges::replace(lines, ',', '\n');
        return readLines(lines, file);
    }
    return classes;
}

} // namespace

ClassNames parseClassNames(std::string bytes, const std::string& file)
{
    const std::vector<Written> written = readAny(plainText(std::move(bytes)), file);
    const auto isName = [](const Written& each) { return !each.name.empty(); };
    if (written.empty() || written.size() > MostNames || !std::ranges::all_of(written, isName)) {
        throw badInput("{} is not a list of classes. Expected a name a line, a table of names with numbers or colours, "
                       "or JSON such as {{\"0\": \"background\"}}.",
                       file);
    }
    ClassNames names{.file = file};
    for (std::int64_t place = 0; const Written& each : written) {
        if (each.colour.has_value() != written.front().colour.has_value() ||
            each.number.has_value() != written.front().number.has_value()) {
            throw badInput("{} gives a number or a colour to only one of {} and {}. Write them alike.", file,
                           written.front().name, each.name);
        }
        if (const std::int64_t number = each.number.value_or(place++); number >= 0) {
            names.classes.push_back(
                {.name = each.name, .number = static_cast<std::uint32_t>(number), .colour = each.colour});
        }
    }
    std::ranges::stable_sort(names.classes, {}, &NamedClass::number);
    if (const auto twin = std::ranges::adjacent_find(names.classes, {}, &NamedClass::number);
        twin != names.classes.end()) {
        throw badInput("{} gives the number {} to both {} and {}. Keep one of them.", file, twin->number, twin->name,
                       std::next(twin)->name);
    }
    return names;
}

ClassNames pascalVocNames()
{
    return parseClassNames("background,aeroplane,bicycle,bird,boat,bottle,bus,car,cat,chair,cow,diningtable,dog,horse,"
                           "motorbike,person,pottedplant,sheep,sofa,train,tvmonitor",
                           "Pascal VOC");
}

bool isVoidName(std::string_view name)
{
    constexpr auto Names = std::to_array<std::string_view>({"void", "unlabelled", "unlabeled", "ignore", "ignored"});
    return isAmong(name, Names);
}

} // namespace headroom
