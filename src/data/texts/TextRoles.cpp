#include "data/texts/TextRoles.h"

#include "data/Checks.h"
#include "data/Names.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/TableText.h"
#include "data/texts/ColumnKinds.h"
#include "data/texts/Direction.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

using Names = std::vector<std::string>;

/// A column's own name may hold a comma.
Names namedInputs(const Listing& listing, const Options& options)
{
    const std::string wanted = options.text("input_column");
    if (const Column* whole = wanted.empty() ? nullptr : listing.find(wanted)) {
        return {whole->name};
    }
    const Names names = listing.columnNames();
    Names inputs;
    for (const auto part : std::views::split(wanted, ',')) {
        if (const std::string_view name = withoutSpaces({part.begin(), part.end()}); !name.empty()) {
            inputs.push_back(names[columnPlace(names, name, "input_column")]);
        }
    }
    return inputs;
}

class Guesser {
public:
    Guesser(const Listing& listing, const Options& options)
        : m_listing(listing)
        , m_options(options)
        , m_task(chosenTask(options))
        , m_wantsLabel(!options.isSet("label") && caseless(options.text("label_column")) != NoColumn)
    {
        m_task = m_task ? m_task : listing.task;
        if (!m_task && asksForClasses(options)) {
            m_task = TaskKind::TextClassification;
        }
    }

    TextRoles run() &&
    {
        takeWhatIsNamed();
        const bool isPair = takeSides();
        takeByName();
        takeByValues();
        const bool hasTargets = !m_roles.label.empty() && (isPair || !holdsClasses(column(m_roles.label)));
        m_roles.task = m_task.value_or(hasTargets ? TaskKind::TextToText : TaskKind::TextClassification);
        reportUnreadTexts();
        reportMeasurements();
        return std::move(m_roles);
    }

private:
    const Column& column(const std::string& name) const { return *m_listing.find(name); }
    bool lacksLabel() const { return m_wantsLabel && m_roles.label.empty(); }
    bool mayWrite() const { return m_task != TaskKind::TextClassification; }

    /// The columns that have no part yet, and pass the test.
    template <typename Test>
    Names spare(const Test& test) const
    {
        Names taken = m_roles.inputs;
        taken.insert(taken.end(), {m_roles.label, "split", "fold", "group", m_options.text("group_column"),
                                   m_options.text("fold_column")});
        Names names;
        for (const Column& each : m_listing.columns) {
            if (std::ranges::find(taken, looseName(each.name), looseName) == taken.end() && test(each)) {
                names.push_back(each.name);
            }
        }
        return names;
    }

    static bool hasWords(const Column& each) { return meanWords(each) > 0; }

    /// In a column with a label's name, they need only be short or repeat. In an output's, even numbers must repeat.
    static bool holdsClasses(const Column& each)
    {
        const std::string_view key = lastKeyOf(each.name);
        const bool isNamedSo = isLabelColumnName(key) || isAmong(key, TextLabelColumnNames);
        return looksLikeClasses(each) || (!hasWords(each) && !isAmong(key, TargetColumnNames)) ||
               (isNamedSo && !isSideName(key) && (isTerse(each) || hasFewValues(each)));
    }

    void takeWhatIsNamed()
    {
        m_roles.inputs = namedInputs(m_listing, m_options);
        Options one = m_options;
        one.unset("input_column");
        if (!m_roles.inputs.empty()) {
            one.set("input_column", m_roles.inputs.front());
        }
        if (!mayWrite()) {
            one.unset("target_lang");
        }
        const Direction named = namedDirection(m_listing.columnNames(), one);
        m_roles.label = named.target;
        if (m_roles.inputs.empty() && !(named.input.empty() && m_listing.guesses.input.empty())) {
            m_roles.inputs = {named.input.empty() ? m_listing.guesses.input : named.input};
        }
        if (lacksLabel() && !m_listing.guesses.label.empty()) {
            m_roles.label = m_listing.find("label") == nullptr ? m_listing.guesses.label : column("label").name;
        }
    }

    /// A table's `id` is seldom Indonesian, and its `cat` or `target` may be a class.
    bool holdsASide(const Column& each) const
    {
        const bool isPlainly = m_listing.isAligned || lastKeyOf(each.name) != each.name;
        const bool isDoubtful = looseName(each.name) == "id" || (each.name.size() > 2 && looksLikeClasses(each));
        return meanWords(each) > (isPlainly || !isDoubtful ? 0 : 2);
    }

    /// Returns whether the input and the label are a text in two languages, or a source and its target.
    bool takeSides()
    {
        const auto isSide = [this](const Column& each) { return isSideName(each.name) && holdsASide(each); };
        Names sides;
        for (const Column& each : m_listing.columns) {
            if (isSide(each)) {
                sides.push_back(each.name);
            }
        }
        Direction direction{.input = m_roles.inputs.empty() ? "" : m_roles.inputs.front(), .target = m_roles.label};
        const auto fits = [&](const std::string& name) { return name.empty() || isSide(column(name)); };
        // Beside a column such as `text`, those named `to` and `source` are about it.
        const bool hasOtherInput = direction.input.empty() && !columnNamed(spare(hasWords), InputColumnNames).empty();
        if (!mayWrite() || !m_wantsLabel || hasOtherInput || sides.size() < 2 || !fits(direction.input) ||
            !fits(direction.target)) {
            return false;
        }
        direction = completeDirection(std::move(direction), sides);
        m_roles.inputs.resize(std::max<std::size_t>(m_roles.inputs.size(), 1), direction.input);
        m_roles.label = direction.target;
        if (direction.problem) {
            m_roles.problems.push_back(*direction.problem);
        }
        return true;
    }

    void takeByName()
    {
        if (const std::string input = columnNamed(spare(hasWords), InputColumnNames);
            m_roles.inputs.empty() && !input.empty()) {
            m_roles.inputs = {input};
        }
        const Names names = spare([](const Column& /*each*/) { return true; });
        const std::string target = mayWrite() ? columnNamed(names, TargetColumnNames) : "";
        for (const std::string& name :
             {m_task == TaskKind::TextToText ? target : "", columnNamed(names, LabelColumnNames),
              columnNamed(names, TextLabelColumnNames), target}) {
            m_roles.label = lacksLabel() ? name : m_roles.label;
        }
    }

    void takeByValues()
    {
        const Names classes =
            spare([](const Column& each) { return looksLikeClasses(each) && distinctNames(each.values).size() > 1; });
        const Names prose = spare(looksLikeProse);
        const std::size_t others = prose.size() - (m_roles.inputs.empty() && !prose.empty() ? 1 : 0);
        if (lacksLabel() && mayWrite() && others == 1 && (classes.empty() || m_task == TaskKind::TextToText)) {
            guessLabel(prose.back(), "output");
        } else if (lacksLabel() && classes.size() == 1) {
            guessLabel(classes.front(), "label");
        }
        if (!m_roles.inputs.empty()) {
            return;
        }
        Names candidates = spare(looksLikeProse);
        if (candidates.empty() && (m_task || m_options.isSet("label_column"))) {
            candidates = spare(hasWords);
        }
        if (candidates.size() != 1) {
            reportUnclearInput();
            candidates = spare(hasWords).empty() ? m_listing.columnNames() : spare(hasWords);
        }
        m_roles.inputs = {std::ranges::max(candidates, {}, [&](const auto& name) { return meanWords(column(name)); })};
    }

    void guessLabel(const std::string& name, std::string_view part)
    {
        m_roles.label = name;
        m_roles.problems.push_back({.kind = "label_guessed",
                                    .item = name,
                                    .message = fmt::format("The {0} is a guess: {1}. If that is wrong, choose another "
                                                           "column as the {0} (label_column).",
                                                           part, name),
                                    .severity = Severity::Info});
    }

    void reportUnclearInput()
    {
        const bool mayListFiles = !m_task && spare(looksLikeProse).empty();
        m_roles.problems.push_back(
            {.kind = std::string(UnclearColumns),
             .message = fmt::format("It is not clear which column holds the input. Choose it (input_column; a comma "
                                    "list is joined) and the label or output (label_column) among {}.{}",
                                    listOfNames(m_listing.columnNames()),
                                    mayListFiles ? " If the table lists sound files, they are missing." : ""),
             .severity = Severity::Error});
    }

    /// A question or an instruction beside the input is often half of it.
    void reportUnreadTexts()
    {
        const Names unread = spare([](const Column& each) { return looksLikeProse(each) && !isSideName(each.name); });
        if (unread.empty() || m_options.isSet("input_column") || m_roles.label.empty() ||
            std::ranges::count(m_roles.problems, UnclearColumns, &Problem::kind) > 0) {
            return;
        }
        m_roles.problems.push_back(
            {.kind = "input_guessed",
             .item = m_roles.inputs.front(),
             .message =
                 fmt::format("The input is {} alone, though there is also text in {}. For more, list the "
                             "columns in input_column, as in {},{}.",
                             m_roles.inputs.front(), listOfNames(unread), unread.front(), m_roles.inputs.front()),
             .severity = Severity::Info});
    }

    void reportMeasurements()
    {
        if (infoOf(m_roles.task).classifies && !m_roles.label.empty() && looksLikeMeasurements(column(m_roles.label))) {
            m_roles.problems.push_back(
                {.kind = "measured_label",
                 .item = m_roles.label,
                 .message = fmt::format("The column {} looks like scores or measurements, and each different number "
                                        "becomes a class. Round them to a few values, or choose another label_column.",
                                        m_roles.label)});
        }
    }

    const Listing& m_listing;
    const Options& m_options;
    std::optional<TaskKind> m_task;
    bool m_wantsLabel;
    TextRoles m_roles;
};

} // namespace

TextRoles textRolesOf(const Listing& listing, const Options& options)
{
    return Guesser(listing, options).run();
}

bool isAboutSounds(const Listing& listing, const Options& options)
{
    if (chosenTask(options)) {
        return false;
    }
    const Names inputs = namedInputs(listing, options);
    return std::ranges::any_of(listing.columns, [&](const Column& column) {
        return (inputs.empty() || std::ranges::find(inputs, column.name) != inputs.end()) && listsSounds(column);
    });
}

bool asksForClasses(const Options& options)
{
    return options.isSet("label") || !options.list("classes").empty() ||
           options.optionalFlag("multi_label").value_or(false);
}

void flattenLists(Listing& listing, const std::string& classColumn)
{
    for (Column& column : listing.columns) {
        const bool isClass = column.name == classColumn;
        for (std::string& cell : column.values) {
            if (column.holdsLists) {
                std::ranges::replace(cell, ItemSeparator, isClass ? ListSeparator : ' ');
            }
            if (isClass) {
                cell = composed(cell);
            }
        }
    }
}

} // namespace headroom
