#pragma once

#include <QWidget>

namespace headroom {

class Card;
class ClassCurvePlot;
class ClassScoreCard;

/// A classifier's scores by class, over the ROC and precision-recall curves of the chosen one.
class ClassesView : public QWidget {
    Q_OBJECT

public:
    explicit ClassesView(QWidget* parent = nullptr);

    ClassScoreCard& table() const { return *m_table; }

private:
    void showCurves();

    ClassScoreCard* m_table;
    ClassCurvePlot* m_roc;
    ClassCurvePlot* m_precision;
    Card* m_rocCard;
    Card* m_precisionCard;
};

} // namespace headroom
