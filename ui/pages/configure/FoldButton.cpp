#include "ui/pages/configure/FoldButton.h"

#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/Labels.h"

#include <QHBoxLayout>
#include <QPainter>

namespace headroom {

FoldButton::FoldButton()
    : m_title(makeLabel())
    , m_summary(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
{
    setFixedHeight(37);
    setFontWeight(m_title, QFont::Medium);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(35, 0, 15, 0);
    row->setSpacing(24);
    row->addWidget(m_title);
    row->addWidget(m_summary, 1);
}

void FoldButton::setTitle(const QString& title)
{
    m_title->setText(title);
    setAccessibleName(title);
}

void FoldButton::setSummary(const QString& summary)
{
    m_summary->setText(summary);
    setAccessibleDescription(summary);
}

void FoldButton::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme::color(ColorRole::Accent)) : QPen(Qt::NoPen));
    painter.setBrush(underMouse() ? QBrush(theme::color(ColorRole::Control)) : QBrush());
    painter.drawRoundedRect(QRectF(rect()).adjusted(3.5, 3.5, -3.5, -3.5), 4, 4);
    theme::icon(isChecked() ? "chevron-down" : "chevron-right").paint(&painter, {13, 0, 14, height()});
}

} // namespace headroom
