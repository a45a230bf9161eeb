#include "ui/pages/data/FocusBar.h"

#include "ui/widgets/Buttons.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/Labels.h"

#include <QHBoxLayout>

namespace headroom {

FocusBar::FocusBar(QWidget* parent)
    : QFrame(parent)
    , m_title(new ElidedLabel)
    , m_note(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_main(makeLinkButton({}))
    , m_other(makeLinkButton({}))
{
    QToolButton* back = makeIconButton("close", tr("Back to all examples"));
    back->setObjectName("closeFocus");
    back->setAutoRaise(true);
    back->setFixedSize(24, 24);
    m_title->setObjectName("focusTitle");
    m_note->setObjectName("focusNote");
    m_main->setObjectName("focusMain");
    m_other->setObjectName("focusOther");
    setFontWeight(m_title, QFont::DemiBold);

    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(m_title, 1);
    row->addWidget(m_other);
    row->addWidget(m_main);
    row->addWidget(back);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 4, 4, 4);
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(m_note);
    m_note->setContentsMargins(0, 0, 6, 3);

    connect(m_main, &QPushButton::clicked, this, &FocusBar::mainActionTriggered);
    connect(m_other, &QPushButton::clicked, this, &FocusBar::otherActionTriggered);
    connect(back, &QToolButton::clicked, this, &FocusBar::closed);
}

void FocusBar::setTitle(const QString& title)
{
    m_title->setText(title);
    setAccessibleName(title);
}

void FocusBar::setNote(const QString& note)
{
    m_note->setText(note);
    m_note->setVisible(!note.isEmpty());
}

void FocusBar::setMainAction(const QString& text, const QString& explanation)
{
    m_main->setText(text);
    m_main->setToolTip(explanation);
    m_main->setVisible(!text.isEmpty());
}

void FocusBar::setOtherAction(const QString& text)
{
    m_other->setText(text);
    m_other->setVisible(!text.isEmpty());
}

} // namespace headroom
