#pragma once

#include "ui/itemmodels/ClassCountModel.h"
#include "ui/widgets/Card.h"

class QLabel;
class QListView;

namespace headroom {

/// Each class with a bar of its examples by split; for images, with its colour and its share of the pixels.
/// Choosing one filters the clips.
class ClassesCard : public Card {
    Q_OBJECT

public:
    explicit ClassesCard(QWidget* parent = nullptr);

    /// Null while it is being read. The chosen class stays chosen if it is still there.
    void setDataset(const Dataset* dataset, const DataSummary& summary);
    /// Goes back to "All classes", with no signal.
    void clearChoice();

    /// As tall as its rows.
    QSize sizeHint() const override;

Q_SIGNALS:
    /// Nothing for all of them.
    void classChosen(const std::optional<std::string>& name);

private:
    void choose(int row);

    std::vector<std::string> m_names;
    std::optional<std::string> m_chosen;
    ClassCountModel* m_model;
    QListView* m_list;
    QLabel* m_captions;
};

} // namespace headroom
