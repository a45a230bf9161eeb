#include "ui/pages/results/OutputDetail.h"

#include "ui/pages/results/OutputMarks.h"
#include "ui/theme/Theme.h"

#include <QTextTable>

namespace headroom {
namespace {

constexpr int HeadingWidth = 84;

QTextCharFormat formatOf(TextRole text, ColorRole color)
{
    QTextCharFormat format;
    format.setFont(theme::font(text));
    format.setForeground(theme::color(color));
    return format;
}

void insertMarked(QTextCursor cursor, const MarkedText& marked, int column)
{
    const QTextCharFormat plain = formatOf(TextRole::Body, ColorRole::Text);
    QTextCharFormat differing = plain;
    differing.merge(markFormat(column));
    int done = 0;
    for (const auto& [start, length] : marked.marks) {
        cursor.insertText(marked.text.sliced(done, start - done), plain);
        cursor.insertText(marked.text.sliced(start, length), differing);
        done = start + length;
    }
    cursor.insertText(marked.text.sliced(done), plain);
}

} // namespace

OutputDetail::OutputDetail(const OutputModel* model, QWidget* parent)
    : QTextEdit(parent)
    , m_model(model)
{
    setAccessibleName(tr("The chosen output in full"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
}

void OutputDetail::showRow(int row)
{
    const OutputModel::RowTexts* texts = m_model->textsAt(row);
    if (texts != nullptr && *texts != m_texts) {
        m_texts = *texts;
        write();
    }
}

void OutputDetail::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        write();
    }
}

void OutputDetail::write()
{
    clear();
    QTextTableFormat format;
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(3);
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
    format.setColumnWidthConstraints({QTextLength(QTextLength::FixedLength, HeadingWidth), QTextLength()});
    const QTextTable* table = QTextCursor(document()).insertTable(OutputModel::ScoreColumn, 2, format);
    for (int column = 0; column < OutputModel::ScoreColumn; ++column) {
        table->cellAt(column, 0).firstCursorPosition().insertText(
            m_model->headerData(column, Qt::Horizontal).toString(), formatOf(TextRole::Body, ColorRole::SecondaryText));
        insertMarked(table->cellAt(column, 1).firstCursorPosition(), m_texts.at(column), column);
    }
    moveCursor(QTextCursor::Start);
}

} // namespace headroom
