#include "ui/pages/data/InputChoice.h"

#include "core/OptionTable.h"
#include "data/Checks.h"
#include "ui/pages/data/Checklist.h"
#include "ui/pages/data/LayoutRules.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

namespace headroom {

InputChoice::InputChoice(Draft& draft, QWidget* parent)
    : QComboBox(parent)
    , m_draft(draft)
{
    setMaxVisibleItems(14);
    setPlaceholderText(tr("Choose…"));
    setToolTip(plainToolTip(toQString(optionSpec("input_column").help)));
    connect(this, &QComboBox::activated, this, &InputChoice::choose);
}

void InputChoice::setDataset(const Dataset& dataset)
{
    clear();
    const QStringList inputs = inputColumns(dataset.roles);
    if (inputs.size() > 1) {
        addItem(inputs.join(" + "), inputs.join(u','));
    }
    addColumns(*this, dataset, true);
    if (dataset.columns.size() > 2 && infoOf(dataset.task).reads()) {
        addItem(tr("Several columns…"));
    }
    m_inForce = dataset.problemCount(UnclearColumns) > 0 ? -1 : findData(inputs.join(u','));
    setCurrentIndex(m_inForce);
}

void InputChoice::choose(int index)
{
    if (itemData(index).isValid()) {
        apply(itemData(index).toString().split(u','));
    } else if (const std::shared_ptr<const Dataset> dataset = m_draft.dataset()) {
        setCurrentIndex(m_inForce);
        askForColumns(*dataset);
    }
}

void InputChoice::askForColumns(const Dataset& dataset)
{
    // Those in use come first, so that they keep their order.
    const QStringList inputs = inputColumns(dataset.roles);
    QStringList columns = inputs;
    for (const std::string& column : dataset.columns) {
        if (column != dataset.roles.label && !inputs.contains(toQString(column))) {
            columns.append(toQString(column));
        }
    }
    Checklist checklist{.objectName = "inputList", .accessibleName = tr("Columns to join")};
    for (const QString& column : std::as_const(columns)) {
        checklist.items.append({.text = columnTitle(column.toStdString()), .ticked = inputs.contains(column)});
    }
    popUp(checklist, this, [this, columns](const QList<int>& ticked) {
        QStringList chosen;
        for (const int place : ticked) {
            chosen.append(columns.at(place));
        }
        apply(chosen);
    });
}

void InputChoice::apply(const QStringList& columns)
{
    if (const std::shared_ptr<const Dataset> dataset = m_draft.dataset(); dataset && !columns.isEmpty()) {
        m_draft.setOptions(withInputs(m_draft.options(), dataset->roles, columns));
    }
}

} // namespace headroom
