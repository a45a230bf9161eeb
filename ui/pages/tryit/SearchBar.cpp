#include "ui/pages/tryit/SearchBar.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/SegmentedControl.h"

#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QHBoxLayout>

namespace headroom {
namespace {

/// Its lowest value, 0, is Auto.
QDoubleSpinBox* makeField(const char* objectName, const QString& name, double highest, double step, const QString& help)
{
    auto* field = new QDoubleSpinBox;
    field->setObjectName(objectName);
    field->setAccessibleName(name);
    field->setToolTip(help);
    field->setRange(0, highest);
    field->setSingleStep(step);
    field->setSpecialValueText(SearchBar::tr("Auto"));
    field->setKeyboardTracking(false);
    field->setFixedWidth(92);
    return field;
}

std::optional<double> valueOf(const QDoubleSpinBox& field)
{
    return field.value() > 0 ? std::optional(field.value()) : std::nullopt;
}

} // namespace

SearchBar::SearchBar(QWidget* parent)
    : QWidget(parent)
    , m_mode(new SegmentedControl({tr("Whole files"), tr("Timeline")}))
    , m_hop(makeField("tryHop", tr("Hop (s)"), 3600, 0.25,
                      tr("Seconds from one window to the next. Auto is half of the model's input.")))
    , m_threshold(makeField("tryThreshold", tr("Threshold"), 1, 0.05,
                            tr("The least probability that counts as a detection. Auto is the model's own.")))
{
    m_mode->button(0)->setObjectName("tryWhole");
    m_mode->button(1)->setObjectName("tryTimeline");
    auto* fields = new QWidget;
    auto* pairs = new QHBoxLayout(fields);
    pairs->setContentsMargins({});
    pairs->setSpacing(8);
    for (QDoubleSpinBox* field : {m_hop, m_threshold}) {
        pairs->addSpacing(8);
        pairs->addWidget(makeLabel(field->accessibleName(), TextRole::Note, ColorRole::SecondaryText));
        pairs->addWidget(field);
        connect(field, &QDoubleSpinBox::valueChanged, this, &SearchBar::edited);
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_mode);
    row->addWidget(fields);
    row->addStretch();

    fields->setEnabled(false);
    connect(m_mode, &SegmentedControl::currentChanged, this, [this, fields] {
        fields->setEnabled(searches());
        Q_EMIT edited();
    });
}

bool SearchBar::searches() const
{
    return m_mode->currentIndex() == 1;
}

std::optional<double> SearchBar::hopSeconds() const
{
    return valueOf(*m_hop);
}

std::optional<double> SearchBar::threshold() const
{
    return valueOf(*m_threshold);
}

void SearchBar::showHop(std::optional<double> seconds)
{
    const QSignalBlocker quiet(this);
    m_mode->setCurrentIndex(seconds ? 1 : 0);
    if (seconds && seconds != hopSeconds()) {
        m_hop->setValue(*seconds);
    }
}

void SearchBar::reset()
{
    const QSignalBlocker quiet(this);
    m_mode->setCurrentIndex(0);
    m_hop->setValue(0);
    m_threshold->setValue(0);
}

} // namespace headroom
