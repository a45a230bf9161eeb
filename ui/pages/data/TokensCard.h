#pragma once

#include "ui/widgets/Card.h"

class QLabel;
class QStackedWidget;

namespace headroom {

class Draft;
class IconLabel;
class ProgressBar;
class TokenChart;
struct RunOutline;

/// How long a draft's texts are in its model's tokens, and how many of them are over the limit.
class TokensCard : public Card {
    Q_OBJECT

public:
    explicit TokensCard(const Draft& draft, QWidget* parent = nullptr);

private:
    QWidget* makeCharts();
    QWidget* makeWaiting();
    void showDraft();
    void showOutline(const RunOutline& outline);

    const Draft& m_draft;
    TokenChart* m_inputs;
    TokenChart* m_targets;
    QLabel* m_standIn;
    IconLabel* m_warning;
    QLabel* m_message;
    ProgressBar* m_progress;
    QStackedWidget* m_forms;
};

} // namespace headroom
