#include "ui/pages/results/ScoreCard.h"

#include "metrics/Metric.h"
#include "metrics/TaskMetrics.h"
#include "runs/RunStory.h"
#include "ui/state/Strings.h"
#include "ui/widgets/KeyFigure.h"

#include <QGridLayout>

#include <algorithm>
#include <iterator>
#include <vector>

namespace headroom {
namespace {

constexpr int Columns = 3;

std::vector<std::string_view> shownMetrics(const Scores& scores, TaskKind task)
{
    std::vector<std::string_view> shown;
    std::ranges::copy_if(metricsOf(task), std::back_inserter(shown), [&scores](std::string_view metric) {
        if (metric == "map" || metric == "accuracy") {
            return scores.contains("map") == (metric == "map");
        }
        return metricInfo(metric).ranksModels || scores.contains(metric);
    });
    return shown;
}

} // namespace

ScoreCard::ScoreCard(QWidget* parent)
    : Card(tr("Scores"), parent)
    , m_grid(new QGridLayout)
{
    for (const MetricInfo& metric : metricTable()) {
        auto* figure = new KeyFigure(toQString(metric.title), this);
        figure->setObjectName(toQString(metric.name));
        figure->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        figure->hide();
        m_figures.emplace(metric.name, figure);
    }
    m_grid->setVerticalSpacing(10);
    for (int column = 0; column < Columns; ++column) {
        m_grid->setColumnStretch(column, 1);
    }
    body()->setContentsMargins(15, 0, 15, 10);
    body()->addLayout(m_grid);
}

void ScoreCard::showCheckpoint(const Checkpoint& checkpoint, TaskKind task)
{
    setSubtitle(toQString(checkpointName(checkpoint.step)));
    const std::vector<std::string_view> shown = shownMetrics(checkpoint.metrics, task);
    for (const auto& [metric, figure] : m_figures) {
        m_grid->removeWidget(figure);
        figure->setVisible(std::ranges::count(shown, metric) > 0);
    }
    for (int place = 0; const std::string_view metric : shown) {
        KeyFigure* figure = m_figures.at(metric);
        m_grid->addWidget(figure, place / Columns, place % Columns);
        ++place;
        const std::optional<double> score = scoreOf(checkpoint.metrics, metric);
        const QString text = toQString(checkpoint.metrics.contains(metric) ? formatScore(metric, score) : "");
        figure->setValue(score ? text : QString(), score ? QString() : text);
    }
}

} // namespace headroom
