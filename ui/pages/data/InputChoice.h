#pragma once

#include <QComboBox>

namespace headroom {

class Draft;
struct Dataset;

/// Which column of a draft's data is the input text, or which several are joined to make it.
class InputChoice : public QComboBox {
    Q_OBJECT

public:
    explicit InputChoice(Draft& draft, QWidget* parent = nullptr);

    void setDataset(const Dataset& dataset);

private:
    void choose(int index);
    void askForColumns(const Dataset& dataset);
    void apply(const QStringList& columns);

    Draft& m_draft;
    int m_inForce = -1; ///< the item that says what the data set did
};

} // namespace headroom
