#include "data/texts/Direction.h"

#include "data/Checks.h"
#include "data/Listing.h"
#include "data/Names.h"
#include "data/tables/ColumnNames.h"
#include "text/Languages.h"

#include <algorithm>

namespace headroom {
namespace {

bool isSource(std::string_view column)
{
    const std::string name = caseless(lastKeyOf(column));
    return name == "src" || name == "source";
}

bool isTarget(std::string_view column)
{
    const std::string name = caseless(lastKeyOf(column));
    return name == "tgt" || name == "trg" || name == "target";
}

bool isEnglish(std::string_view column)
{
    return sameLanguage(languageOf(column), "en");
}

std::string columnNamedBy(std::span<const std::string> columns, const Options& options, std::string_view option)
{
    const std::string wanted = options.text(option);
    return wanted.empty() || caseless(wanted) == NoColumn ? "" : columns[columnPlace(columns, wanted, option)];
}

std::string columnIn(std::string_view language, std::span<const std::string> columns, const std::string& taken)
{
    const auto found = std::ranges::find_if(columns, [&](const std::string& column) {
        return column != taken && isSideName(column) && sameLanguage(languageOf(column), language);
    });
    return found == columns.end() ? "" : *found;
}

} // namespace

std::string languageOf(std::string_view column)
{
    const std::string_view key = lastKeyOf(column);
    return std::string(isLanguageCode(key) && !isSource(key) && !isTarget(key) ? key : "");
}

bool isSideName(std::string_view column)
{
    return isSource(column) || isTarget(column) || !languageOf(column).empty();
}

Direction namedDirection(std::span<const std::string> columns, const Options& options)
{
    Direction named{.input = columnNamedBy(columns, options, "input_column"),
                    .target = columnNamedBy(columns, options, "label_column")};
    if (!named.input.empty() && named.input == named.target) {
        throw badInput("input_column and label_column are both {}. Choose two among {}.", named.input,
                       listOfNames(columns));
    }
    if (named.input.empty()) {
        named.input = columnIn(options.text("source_lang"), columns, named.target);
    }
    if (named.target.empty()) {
        named.target = columnIn(options.text("target_lang"), columns, named.input);
    }
    return named;
}

Direction completeDirection(Direction named, std::span<const std::string> sides)
{
    const bool isOpen = named.input.empty() && named.target.empty();
    bool isClear = true;
    // With more than `most` to choose from, only a name can tell.
    const auto choose = [&](const std::string& taken, bool (*isNamedSo)(std::string_view), std::size_t most) {
        std::vector<std::string> rest(sides.begin(), sides.end());
        std::erase(rest, taken);
        for (const auto test : {isNamedSo, isEnglish}) {
            if (const auto found = std::ranges::find_if(rest, test); found != rest.end()) {
                return *found;
            }
        }
        isClear = isClear && rest.size() <= most;
        return rest.at(0);
    };
    if (named.input.empty()) {
        named.input = choose(named.target, isSource, isOpen ? 2 : 1);
    }
    if (named.target.empty()) {
        named.target = choose(named.input, isTarget, 1);
    }

    if (!isClear) {
        named.problem = {.kind = std::string(UnclearColumns),
                         .message = fmt::format("The texts are in {}. Choose the input (input_column) and the output "
                                                "(label_column) among them.",
                                                listOfNames(sides)),
                         .severity = Severity::Error};
    } else if (isOpen && !isSource(named.input)) {
        named.problem = {.kind = "direction_guessed",
                         .item = named.input,
                         .message = fmt::format("No direction was given, so it is from {0} to {1}. For the other, set "
                                                "input_column to {1} and label_column to {0}.",
                                                lastKeyOf(named.input), lastKeyOf(named.target)),
                         .severity = Severity::Info};
    }
    return named;
}

} // namespace headroom
