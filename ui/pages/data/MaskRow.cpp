#include "ui/pages/data/MaskRow.h"

#include "core/OptionTable.h"
#include "data/images/ImageData.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>

#include <ranges>

namespace headroom {
namespace {

constexpr int MostValuesListed = 300;
constexpr int NoValue = -1;

void describe(QWidget* control, std::string_view option)
{
    const OptionSpec& spec = optionSpec(option);
    control->setObjectName("layout-" + toQString(option));
    control->setAccessibleName(toQString(spec.label));
    control->setToolTip(plainToolTip(toQString(spec.help)));
}

void addChoice(QHBoxLayout* row, const QString& name, QComboBox* choice, int stretch)
{
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->setMinimumContentsLength(2);
    choice->setMaxVisibleItems(14);
    row->addWidget(makeLabel(name, TextRole::Body, ColorRole::SecondaryText));
    row->addWidget(choice, stretch);
}

} // namespace

MaskRow::MaskRow(Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_ignored(new QComboBox)
    , m_reduce(new QCheckBox(tr("Reduce labels")))
    , m_names(new QComboBox)
{
    describe(m_ignored, "ignore_index");
    describe(m_names, "class_names");
    describe(m_reduce, "reduce_labels");
    m_reduce->setFocusPolicy(Qt::TabFocus);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
    addChoice(row, tr("Ignored"), m_ignored, 4);
    addChoice(row, tr("Names"), m_names, 3);
    row->addWidget(m_reduce);

    connect(m_ignored, &QComboBox::activated, this, [this] {
        const QVariant value = m_ignored->currentData();
        m_draft.setOption("ignore_index", value.isValid() ? Json(value.toInt()) : Json());
    });
    connect(m_names, &QComboBox::activated, this, &MaskRow::chooseNames);
    connect(m_reduce, &QCheckBox::clicked, this,
            [this](bool checked) { m_draft.setOption("reduce_labels", checked ? Json(true) : Json()); });
}

void MaskRow::setDataset(const Dataset& dataset)
{
    showValues(dataset);
    showNames(dataset);
    m_reduce->setChecked(m_draft.options().optionalFlag("reduce_labels").value_or(false));
}

void MaskRow::showValues(const Dataset& dataset)
{
    const std::optional<std::int64_t> chosen = m_draft.options().optionalInteger("ignore_index");
    const auto valueText = [&](std::uint32_t value) {
        return dataset.images->readsColours ? QColor::fromRgb(value).name() : QString::number(value);
    };
    QStringList ignored;
    m_ignored->clear();
    m_ignored->addItem(tr("Auto"));
    m_ignored->addItem(tr("None"), NoValue);
    for (const auto& [value, label] : dataset.images->labelOfValue | std::views::take(MostValuesListed)) {
        const bool isNamed = label != IgnoredPixel && dataset.images->namesClasses;
        m_ignored->addItem(valueText(value) + (isNamed ? " · " + toQString(dataset.classes.at(label)) : QString()),
                           static_cast<int>(value));
        if (label == IgnoredPixel) {
            ignored << valueText(value);
        }
    }
    if (!chosen) {
        m_ignored->setItemText(0, tr("Auto: %1").arg(ignored.isEmpty() ? tr("none") : ignored.mid(0, 3).join(", ")));
        return;
    }
    const int value = std::max(static_cast<int>(*chosen), NoValue);
    if (m_ignored->findData(value) < 0) {
        m_ignored->addItem(valueText(static_cast<std::uint32_t>(value)), value);
    }
    m_ignored->setCurrentIndex(m_ignored->findData(value));
}

void MaskRow::showNames(const Dataset& dataset)
{
    const std::filesystem::path file = m_draft.options().text("class_names");
    const QString automatic = dataset.images->namesClasses ? tr("Found") : tr("None");
    m_names->clear();
    m_names->addItem(file.empty() ? automatic : tr("Auto"));
    if (!file.empty()) {
        m_names->addItem(toQString(file.filename().string()));
        m_names->setCurrentIndex(1);
    }
    m_names->addItem(tr("From a file…"));
}

void MaskRow::chooseNames(int index)
{
    if (index == 0) {
        m_draft.setOption("class_names", nullptr);
    }
    if (index < m_names->count() - 1) {
        return;
    }
    m_names->setCurrentIndex(index - 1);
    auto* dialog = new QFileDialog(this, tr("Choose the file that names the classes"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& file) { m_draft.setOption("class_names", file.toStdString()); });
    dialog->open();
}

} // namespace headroom
