#pragma once

#include "runs/MaskReport.h"
#include "runs/RunExamples.h"
#include "ui/widgets/Card.h"

#include <memory>

class QComboBox;
class QLineEdit;
class QStackedLayout;

namespace headroom {

class EmptyState;
class ImageScoreModel;
class MaskComparison;
class ScoreTable;

/// The validation images in a list to search and sort, worst first, beside the masks of the chosen one.
class ImagesCard : public Card {
    Q_OBJECT

public:
    explicit ImagesCard(QWidget* parent = nullptr);

    /// The search and the order stay. Within a run so does the chosen image, to compare checkpoints on it.
    void showReport(const QString& checkpoint, const std::filesystem::path& run,
                    std::shared_ptr<const MaskReport> report);
    void forgetRun() { m_examples = RunExamples(std::filesystem::path()); }

private:
    QLayout* makeToolbar();
    QWidget* makeList();
    /// Chooses the image with that row in the data, or else the first.
    void arrange(std::int64_t wanted = -1);
    const ScoredImage* chosen() const;

    std::shared_ptr<const MaskReport> m_report;
    RunExamples m_examples{std::filesystem::path()};
    ImageScoreModel* m_model;
    QLineEdit* m_search;
    QComboBox* m_order;
    ScoreTable* m_table;
    MaskComparison* m_comparison;
    EmptyState* m_message;
    QStackedLayout* m_stack;
};

} // namespace headroom
