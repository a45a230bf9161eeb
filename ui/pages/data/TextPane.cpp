#include "ui/pages/data/TextPane.h"

#include "core/Units.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/Labels.h"

#include <QEvent>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextEdit>
#include <QVBoxLayout>

#include <array>

namespace headroom {
namespace {

constexpr int LineHeight = 22;
constexpr int TextMargin = 6;

QColor washOf(ColorRole role, int alpha)
{
    QColor color = theme::color(role);
    color.setAlpha(alpha);
    return color;
}

/// With word joiners, or a line could end inside </s>.
QString unbroken(QString spelling)
{
    static const QRegularExpression breaks("([-/|?!])(?=.)");
    return spelling.replace(breaks, "\\1\u2060");
}

QTextCharFormat formatOf(ShownToken::Part part)
{
    using enum ShownToken::Part;
    // In the order of the parts.
    constexpr std::array Inks{ColorRole::Text, ColorRole::Accent, ColorRole::Error, ColorRole::Warning};
    const ColorRole ink = Inks.at(static_cast<std::size_t>(part));
    QTextCharFormat format;
    format.setForeground(theme::color(ink));
    format.setBackground(washOf(ink, part == Text ? 24 : 36));
    format.setFontStrikeOut(part == Cut);
    return format;
}

} // namespace

TextPane::TextPane(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_title(makeLabel({}, TextRole::Note))
    , m_size(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_loss(makeLabel({}, TextRole::Note, ColorRole::Warning))
    , m_view(new QTextEdit)
{
    m_size->setObjectName(name + "Size");
    m_loss->setObjectName(name + "Loss");
    setFontWeight(m_title, QFont::DemiBold);
    m_view->setObjectName(name + "Text");
    m_view->setReadOnly(true);
    m_view->setUndoRedoEnabled(false);
    m_view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_view->setTabChangesFocus(true);
    m_view->setMinimumHeight(LineHeight + (2 * TextMargin));
    m_view->document()->setDocumentMargin(TextMargin);
    QFont font = theme::font(TextRole::Heading);
    font.setWeight(QFont::Normal);
    m_view->setFont(font);
    restyle();

    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(m_title);
    heading->addWidget(m_size, 1);
    heading->addWidget(m_loss);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(m_view, 1);
}

void TextPane::setTitle(const QString& title)
{
    m_title->setText(title);
    m_view->setAccessibleName(title);
}

void TextPane::setText(ShownText text, bool dropsLong)
{
    QStringList size{toQString(countOf(text.characters, "character"))};
    if (text.tokenCount > 0) {
        size.prepend(toQString(countOf(text.tokenCount, "token")));
    }
    QStringList loss;
    if (text.unknown > 0) {
        loss << tr("%1 unknown").arg(toQString(formatCount(text.unknown)));
    }
    if (text.cut > 0) {
        loss << (dropsLong ? tr("%1 too many: left out") : tr("%1 cut")).arg(toQString(formatCount(text.cut)));
    }
    m_size->setText(size.join(u" · "));
    m_loss->setText(loss.join(", "));
    m_view->setAccessibleDescription((size + loss).join(", "));
    const bool looksTheSame = text.text == m_shown.text && (!m_asTokens || text.tokens == m_shown.tokens);
    m_shown = std::move(text);
    if (!looksTheSame) { // or the user would lose the selection and the place
        write();
    }
}

void TextPane::showProblem(const QString& message)
{
    setText({.text = message}, false);
    m_size->clear();
    m_loss->setText(tr("cannot be read"));
}

void TextPane::showAsTokens(bool asTokens)
{
    if (std::exchange(m_asTokens, asTokens) != asTokens) {
        write();
    }
}

void TextPane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        restyle();
    }
    QWidget::changeEvent(event);
}

void TextPane::restyle()
{
    const auto nameOf = [](ColorRole role) { return theme::color(role).name(); };
    m_view->setStyleSheet(QString("QTextEdit { background: %1; color: %2; border: 1px solid %3; border-radius: 6px; }"
                                  "QTextEdit:focus { border-color: %4; }")
                              .arg(nameOf(ColorRole::Window), nameOf(ColorRole::Text), nameOf(ColorRole::Border),
                                   nameOf(ColorRole::Accent)));
    if (m_asTokens) {
        write();
    }
}

void TextPane::write()
{
    m_view->clear();
    QTextCursor cursor(m_view->document());
    cursor.beginEditBlock();
    QTextBlockFormat block;
    block.setLineHeight(LineHeight, QTextBlockFormat::MinimumHeight);
    cursor.setBlockFormat(block);
    if (m_asTokens && !m_shown.tokens.empty()) {
        writeTokens(cursor);
    } else {
        cursor.insertText(m_shown.text, {});
    }
    cursor.endEditBlock();
    m_view->moveCursor(QTextCursor::Start);
}

void TextPane::writeTokens(QTextCursor& cursor) const
{
    // Tokens run in the text's direction. Each is isolated, or its neighbours would reorder its marks and brackets.
    QTextBlockFormat block;
    block.setLayoutDirection(m_shown.text.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    cursor.mergeBlockFormat(block);
    QTextCharFormat gap;
    gap.setFontWordSpacing(2);
    for (const ShownToken& token : m_shown.tokens) {
        const bool isolates = m_shown.text.isRightToLeft() || token.spelling.isRightToLeft();
        const QString whole = unbroken(token.spelling);
        cursor.insertText(isolates ? u'\u2068' + whole + u'\u2069' : whole, formatOf(token.part));
        cursor.insertText(" ", gap);
    }
    if (const std::int64_t rest = m_shown.tokenCount - std::ssize(m_shown.tokens); rest > 0) {
        cursor.insertText(tr("… and %1 more").arg(toQString(formatCount(rest))), {});
    }
}

} // namespace headroom
