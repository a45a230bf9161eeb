#pragma once

#include "runs/RunFolder.h"
#include "runs/RunHistory.h"
#include "ui/plots/ThemedPlot.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace headroom {

/// The score that picks the best checkpoint, by step. A disc marks each checkpoint that is kept, and a ring each that
/// has been deleted. For segmentation, the other two scores of the masks lie behind it.
class ValidationPlot : public ThemedPlot {
    Q_OBJECT

public:
    explicit ValidationPlot(QWidget* parent = nullptr);

    /// A dashed line marks `chosenStep`.
    void showRun(const RunHistory& history, const std::vector<Checkpoint>& kept, std::int64_t chosenStep);

protected:
    void applyTheme() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QCPGraph* addNamedGraph(const QString& name, QCPGraph::LineStyle line);
    void showCompanions(const RunHistory& history);
    void fitAxes(const RunHistory& history);
    void paintChoice(QPainter& painter) const;

    std::array<QCPGraph*, 2> m_companions;
    QCPGraph* m_scores;
    QCPGraph* m_deleted;
    QCPGraph* m_kept;
    std::int64_t m_chosenStep = 0;
    std::optional<double> m_chosenScore;
    QString m_chosenText;
};

} // namespace headroom
