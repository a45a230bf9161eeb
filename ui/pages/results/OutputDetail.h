#pragma once

#include "ui/itemmodels/OutputModel.h"

#include <QTextEdit>

namespace headroom {

/// The whole texts of one row of an OutputModel, one above the other, to read and to copy.
class OutputDetail : public QTextEdit {
    Q_OBJECT

public:
    explicit OutputDetail(const OutputModel* model, QWidget* parent = nullptr);

    /// It keeps what it shows while that row's texts are not at hand.
    void showRow(int row);

protected:
    void changeEvent(QEvent* event) override;

private:
    void write();

    const OutputModel* m_model;
    OutputModel::RowTexts m_texts;
};

} // namespace headroom
