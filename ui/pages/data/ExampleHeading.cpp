#include "ui/pages/data/ExampleHeading.h"

#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/SegmentedControl.h"

#include <QAbstractButton>
#include <QVBoxLayout>

namespace headroom {

ExampleHeading::ExampleHeading(const QString& name, const Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_name(new ElidedLabel({}, TextRole::Heading))
    , m_facts(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_mode(new SegmentedControl({tr("Original"), tr("What the model sees")}))
{
    m_name->setObjectName(name + "Name");
    m_name->setElideMode(Qt::ElideMiddle);
    m_facts->setObjectName(name + "Facts");
    m_mode->button(0)->setObjectName("showOriginal");
    m_mode->button(1)->setObjectName("showModelInput");

    auto* top = new QHBoxLayout;
    top->setSpacing(8);
    top->addWidget(m_name, 1);
    top->addWidget(m_mode);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(15, 2, 15, 6);
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(m_facts);

    connect(m_mode, &SegmentedControl::currentChanged, this, &ExampleHeading::viewChanged);
    connect(&draft, &Draft::outlineChanged, this, &ExampleHeading::followOutline);
    followOutline();
}

void ExampleHeading::setText(const QString& name, const QString& facts)
{
    m_name->setText(name);
    m_facts->setText(facts);
}

bool ExampleHeading::showsModelInput() const
{
    return m_draft.outline() && m_mode->currentIndex() == 1;
}

void ExampleHeading::followOutline()
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    QAbstractButton* asModel = m_mode->button(1);
    asModel->setEnabled(outline.has_value());
    asModel->setToolTip(plainToolTip(outline ? toQString(outline->modelTitle) : m_draft.obstacle()));
    if (!outline) {
        const QSignalBlocker blocker(m_mode);
        m_mode->setCurrentIndex(0);
    }
    Q_EMIT viewChanged();
}

} // namespace headroom
