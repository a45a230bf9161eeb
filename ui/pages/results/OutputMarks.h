#pragma once

#include "ui/itemmodels/MarkedText.h"

#include <QTextCharFormat>
#include <QWidget>

namespace headroom {

/// How a difference looks in a column of an OutputModel: tinted, and for those who cannot tell tints apart, heavier and
/// with a straight line under the reference's words and a wavy one under the output's.
QTextCharFormat markFormat(int column);

/// A legend's entry: its words, marked as they are in that column.
class MarkKey : public QWidget {
public:
    MarkKey(int column, const QString& text, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_column;
};

/// Wraps the text in `room`, in its own direction, with the painter's font and pen. If it does not fit, its last line
/// ends in an ellipsis.
void paintMarked(QPainter& painter, const QRect& room, const MarkedText& marked, int column);
/// How much of the room's height that takes.
int heightOfMarked(const QFont& font, const QRect& room, const MarkedText& marked, int column);

} // namespace headroom
