#include "ui/pages/data/HeldOutChoice.h"

#include "ui/pages/data/Checklist.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace headroom {
namespace {

constexpr int MostFoldsListed = 100;

} // namespace

HeldOutChoice::HeldOutChoice(Draft& draft, QWidget* parent)
    : QComboBox(parent)
    , m_draft(draft)
{
    setMaxVisibleItems(14);
    connect(this, &QComboBox::activated, this, &HeldOutChoice::choose);
}

void HeldOutChoice::setDataset(const Dataset& dataset)
{
    const Options& options = m_draft.options();
    const std::optional<double> share = options.optionalNumber("eval_fraction");
    m_folds = m_draft.summary().folds;
    m_heldFolds = dataset.roles.evalFolds;
    m_choices.clear();
    m_inForce = 0;
    clear();

    const bool automatic = !share && m_heldFolds.empty();
    // The Splits card has room to say which.
    const QString method = dataset.splitMethod.starts_with("the data's") ? tr("Its own split")
                                                                         : capitalized(toQString(dataset.splitMethod));
    add(automatic ? method : tr("Automatic"), {}, automatic);
    const std::set<double, std::greater<>> shares{0, 0.1, 0.2, 0.3, share.value_or(0)};
    for (const double one : shares) {
        add(one > 0 ? tr("Random %1%").arg(100 * one, 0, 'g', 3) : tr("Nothing"), {.share = one},
            one == share && m_heldFolds.empty());
    }
    if (m_folds.size() > 1) {
        addFolds();
    }
    setCurrentIndex(m_inForce);

    const bool named = options.isSet("eval_data") || options.isSet("eval_split");
    setEnabled(!named);
    setToolTip(named ? tr("The run's options name the data to evaluate on.")
                     : tr("The %1 to evaluate on, and not train on").arg(pluralNoun(dataset.task)));
}

void HeldOutChoice::addFolds()
{
    if (m_folds.size() > 2) {
        add(tr("Several folds…"), {.asksForFolds = true}, false);
    }
    if (!m_heldFolds.empty()) {
        add(capitalized(foldsText(m_heldFolds)), {.folds = m_heldFolds}, true);
    }
    for (const std::string& fold : m_folds | std::views::take(MostFoldsListed)) {
        if (m_heldFolds != std::vector{fold}) {
            add(capitalized(foldsText({fold})), {.folds = {fold}}, false);
        }
    }
}

void HeldOutChoice::add(const QString& text, Choice choice, bool inForce)
{
    if (inForce) {
        m_inForce = count();
    }
    m_choices.push_back(std::move(choice));
    addItem(text);
}

void HeldOutChoice::choose(int index)
{
    if (const Choice choice = m_choices.at(index); choice.asksForFolds) {
        setCurrentIndex(m_inForce);
        askForFolds();
    } else {
        apply(choice);
    }
}

void HeldOutChoice::askForFolds()
{
    Checklist checklist{.objectName = "foldList", .accessibleName = tr("Folds to hold out")};
    for (const std::string& fold : m_folds) {
        checklist.items.append(
            {.text = capitalized(foldsText({fold})), .ticked = std::ranges::count(m_heldFolds, fold) > 0});
    }
    popUp(checklist, this, [this, folds = m_folds](const QList<int>& ticked) {
        Choice choice;
        for (const int place : ticked) {
            choice.folds.push_back(folds.at(place));
        }
        apply(choice);
    });
}

void HeldOutChoice::apply(const Choice& choice)
{
    Options options = m_draft.options();
    options.set("eval_fold", choice.folds.empty() ? Json() : Json(choice.folds));
    options.set("eval_fraction", choice.share ? Json(*choice.share) : Json());
    if (options == m_draft.options()) {
        setCurrentIndex(m_inForce);
    }
    m_draft.setOptions(options);
}

} // namespace headroom
