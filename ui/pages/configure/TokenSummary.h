#pragma once

#include "core/Texts.h"

#include <QWidget>

class QLabel;

namespace headroom {

class KeyFigure;
class LengthChart;

/// How long the texts on one side are in the model's tokens, and how many of them are over its limit.
class TokenSummary : public QWidget {
    Q_OBJECT

public:
    /// Its figures are named `name` and then "Typical", "Longest" or "Over".
    explicit TokenSummary(const QString& name, QWidget* parent = nullptr);

    /// `fate` is what becomes of a text that is too long, before the limit: "Cut to". With no texts, it hides.
    void showLengths(const QString& title, const QString& fate, const TokenLengths& lengths);

private:
    QLabel* m_title;
    KeyFigure* m_typical;
    KeyFigure* m_longest;
    KeyFigure* m_over;
    LengthChart* m_chart;
};

} // namespace headroom
