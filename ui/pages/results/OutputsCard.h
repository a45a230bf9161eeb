#pragma once

#include "runs/OutputReport.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Card.h"

class QLabel;
class QLineEdit;
class QStackedLayout;

namespace headroom {

class EmptyState;
class OutputDetail;
class OutputModel;
class OutputTable;

/// What a checkpoint wrote for each validation example, beside the reference: a list to search and sort, worst first,
/// over the chosen example in full.
class OutputsCard : public Card {
    Q_OBJECT

public:
    explicit OutputsCard(QWidget* parent = nullptr);

    /// The search and the order stay as they are.
    void showReport(const QString& checkpoint, OutputReport report);

private:
    QLayout* makeToolbar();
    QWidget* makeList();
    void showArranged();
    void showMessage(const QString& icon, const QString& title, const QString& text, ColorRole tint);

    OutputModel* m_model;
    QLineEdit* m_search;
    QLabel* m_note;
    OutputTable* m_table;
    OutputDetail* m_detail;
    EmptyState* m_message;
    QStackedLayout* m_stack;
    QString m_standingNote; ///< shown while there is no search
};

} // namespace headroom
