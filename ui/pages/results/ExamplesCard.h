#pragma once

#include "ui/itemmodels/VerdictModel.h"
#include "ui/widgets/Card.h"

#include <QTimer>

#include <functional>

class QLabel;
class QStackedLayout;

namespace headroom {

class EmptyState;
class ExampleView;
class RunEdits;
class ScoreTable;

/// A list of a classifier's held-out examples, over the chosen one and the means to correct it.
class ExamplesCard : public Card {
    Q_OBJECT

public:
    explicit ExamplesCard(RunEdits& edits, QWidget* parent = nullptr);

    // Each makes its list off the window's thread.
    void showCell(const VerdictSource& source, TaskKind task, int label, int predicted);
    void showMistakes(const VerdictSource& source, TaskKind task);
    void showSuspects(const std::filesystem::path& run, TaskKind task);

private:
    struct Listing {
        QString title;
        TaskKind task = TaskKind::AudioClassification;
        VerdictModel::Figure figure = VerdictModel::Figure::Confidence;
        bool showsClasses = true;
        QString whenEmpty;
    };

    struct Found {
        std::shared_ptr<const VerdictList> list;
        QString subtitle;
    };

    QWidget* makeContent(RunEdits& edits);
    void load(Listing listing, std::function<Found(const Job&)> find);
    void showFound(const Found& found);
    void showChosen();
    void nameChosen();

    Listing m_listing;
    VerdictModel* m_model;
    ScoreTable* m_table;
    QLabel* m_name;
    QLabel* m_probabilities;
    ExampleView* m_view;
    EmptyState* m_message;
    QStackedLayout* m_stack;
    QTimer m_patience; ///< a quick search replaces the last list with no flash between
    Background m_finder;
};

} // namespace headroom
