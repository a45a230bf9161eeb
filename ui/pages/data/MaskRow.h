#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace headroom {

class Draft;
struct Dataset;

/// What the values in a draft's masks stand for: which is ignored, whether they count from 1, and what names them.
class MaskRow : public QWidget {
    Q_OBJECT

public:
    explicit MaskRow(Draft& draft, QWidget* parent = nullptr);

    /// One that has images.
    void setDataset(const Dataset& dataset);

private:
    void showValues(const Dataset& dataset);
    void showNames(const Dataset& dataset);
    void chooseNames(int index);

    Draft& m_draft;
    QComboBox* m_ignored;
    QCheckBox* m_reduce;
    QComboBox* m_names;
};

} // namespace headroom
