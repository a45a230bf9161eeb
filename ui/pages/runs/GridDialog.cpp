#include "ui/pages/runs/GridDialog.h"

#include "core/OptionValue.h"
#include "core/Units.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <fmt/ranges.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace headroom {
namespace {

bool canVary(const OptionSpec& spec, TaskKind task)
{
    const bool hasOwnControl = spec.name == "model" || spec.name == "preset";
    return (spec.inForm || hasOwnControl) && spec.appliesTo(task) && spec.name != "output_dir";
}

QString hintFor(const OptionSpec& spec, const Options& resolved)
{
    if (!spec.choices.empty()) {
        return toQString(fmt::format("{}", fmt::join(spec.choices, ", ")));
    }
    const std::string now = toOptionText(spec, resolved.value(spec.name));
    return now.empty() ? GridDialog::tr("Values, parted by commas") : GridDialog::tr("Now %1").arg(toQString(now));
}

} // namespace

GridDialog::GridDialog(Options resolved, TaskKind task, QWidget* parent)
    : FormDialog(tr("Queue a grid"),
                 tr("Give an option's values, parted by commas. Every combination becomes a run, with all else as "
                    "Configure has it."),
                 tr("Queue"), parent)
    , m_resolved(std::move(resolved))
    , m_crossValidate(new QCheckBox(tr("Cross-validate each setting")))
    , m_verdict(makeParagraph({}, TextRole::Note))
{
    setObjectName("gridDialog");
    m_crossValidate->setObjectName("gridFolds");
    m_verdict->setObjectName("gridVerdict");
    m_verdict->setMinimumHeight(34);
    m_verdict->setAlignment(Qt::AlignTop);
    fields()->addSpacing(8);
    for (const char* option : {"learning_rate", "batch_size", "weight_decay", "seed"}) {
        addRow(option, task);
    }
    fields()->addSpacing(4);
    fields()->addWidget(m_crossValidate);
    fields()->addWidget(m_verdict);
    confirmButton()->setDefault(true);
    connect(m_crossValidate, &QCheckBox::toggled, this, &GridDialog::check);
    m_rows.front().values->setFocus();
    check();
}

void GridDialog::addRow(const QString& option, TaskKind task)
{
    const Row row{.option = new QComboBox, .values = new QLineEdit};
    const std::size_t number = m_rows.size() + 1;
    row.option->setObjectName(QString("gridOption%1").arg(number));
    row.option->setAccessibleName(tr("Option %1").arg(number));
    row.option->setMaxVisibleItems(16);
    row.values->setObjectName(QString("gridValues%1").arg(number));
    row.values->setAccessibleName(tr("Values of option %1").arg(number));
    for (const OptionSpec& spec : optionTable()) {
        if (canVary(spec, task)) {
            row.option->addItem(toQString(spec.label), toQString(spec.name));
        }
    }
    row.option->setCurrentIndex(row.option->findData(option));
    connect(row.option, &QComboBox::currentIndexChanged, this, &GridDialog::check);
    connect(row.values, &QLineEdit::textChanged, this, &GridDialog::check);

    auto* line = new QHBoxLayout;
    line->addWidget(row.option);
    line->addWidget(row.values, 1);
    fields()->addLayout(line);
    m_rows.push_back(row);
}

std::vector<GridAxis> GridDialog::grid() const
{
    std::vector<GridAxis> axes;
    for (const auto& [option, values] : m_rows) {
        if (const QString typed = values->text().trimmed(); !typed.isEmpty()) {
            axes.push_back(readGridAxis(option->currentData().toString().toStdString(), typed.toStdString()));
        }
    }
    return axes;
}

bool GridDialog::crossValidates() const
{
    return m_crossValidate->isChecked();
}

void GridDialog::check()
{
    for (const auto& [option, values] : m_rows) {
        values->setPlaceholderText(hintFor(optionSpec(option->currentData().toString().toStdString()), m_resolved));
    }
    try {
        const std::vector<GridAxis> axes = grid();
        const QString runs = toQString(countOf(checkGrid(m_resolved, axes, crossValidates()), "run"));
        const QString count = crossValidates() ? tr("%1 for each fold.").arg(runs) : runs + '.';
        m_verdict->setText(axes.empty() ? tr("A row with no values is left out.") : count);
        setTextColor(m_verdict, ColorRole::SecondaryText);
        confirmButton()->setEnabled(!axes.empty());
    } catch (const Error& error) {
        m_verdict->setText(toQString(error.what()));
        setTextColor(m_verdict, ColorRole::Error);
        confirmButton()->setEnabled(false);
    }
}

} // namespace headroom
