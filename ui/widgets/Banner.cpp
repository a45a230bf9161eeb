#include "ui/widgets/Banner.h"

#include "ui/widgets/Buttons.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/ProgressBar.h"

#include <QHBoxLayout>

namespace headroom {

Banner::Banner(QWidget* parent)
    : QFrame(parent)
    , m_icon(new IconLabel)
    , m_title(makeParagraph())
    , m_detail(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_progress(new ProgressBar)
    , m_action(makeButton({}))
    , m_close(makeIconButton("close", tr("Dismiss")))
{
    setFontWeight(m_title, QFont::DemiBold);
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progress->setFixedWidth(220);
    m_action->setObjectName("bannerAction");
    m_close->setAutoRaise(true);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(m_title);
    words->addWidget(m_detail);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(15, 8, 12, 8);
    row->setSpacing(12);
    row->addWidget(m_icon);
    row->addLayout(words, 1);
    row->addWidget(m_progress);
    row->addWidget(m_action);
    row->addWidget(m_close);

    connect(m_action, &QPushButton::clicked, this, &Banner::actionTriggered);
    connect(m_close, &QToolButton::clicked, this, &Banner::hide);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_action->hide();
    hide();
}

void Banner::showMessage(Severity severity, const QString& title, const QString& detail)
{
    present(severity, title, detail, false);
}

void Banner::showProgress(const QString& title, const Progress& progress)
{
    m_progress->setProgress(progress.done, progress.total);
    present(Severity::Info, title, describeProgress(progress), true);
}

void Banner::setAction(const QString& text)
{
    m_action->setText(text);
    m_action->setVisible(!text.isEmpty());
}

void Banner::setClosable(bool closable)
{
    m_closable = closable;
    m_close->setVisible(closable && m_progress->isHidden());
}

QString Banner::title() const
{
    return m_title->text();
}

QString Banner::detail() const
{
    return m_detail->text();
}

void Banner::present(Severity severity, const QString& title, const QString& detail, bool working)
{
    if (const QString tone = theme::nameOf(theme::colorRole(severity)); property("tone") != tone) {
        theme::setStyleProperty(this, "tone", tone);
        m_icon->setIcon(theme::icon(severity));
    }
    m_title->setText(title);
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());
    m_progress->setVisible(working);
    m_close->setVisible(m_closable && !working);
    setAccessibleName(title);
    setAccessibleDescription(detail);
    show();
}

} // namespace headroom
