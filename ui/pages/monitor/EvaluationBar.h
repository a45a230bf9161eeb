#pragma once

#include <QWidget>

class QLabel;

namespace headroom {

class ProgressBar;
class RunFeed;

/// How far the evaluation in hand has come, and its time left. It is hidden unless one has gone on for a moment.
class EvaluationBar : public QWidget {
    Q_OBJECT

public:
    explicit EvaluationBar(QWidget* parent = nullptr);

    void showRun(const RunFeed& feed);

private:
    ProgressBar* m_bar;
    QLabel* m_text;
};

} // namespace headroom
