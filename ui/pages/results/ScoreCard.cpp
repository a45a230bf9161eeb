#include "ui/pages/results/ScoreCard.h"

#include "metrics/Metric.h"
#include "metrics/TaskMetrics.h"
#include "runs/RunStory.h"
#include "runs/ScoreIntervals.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/state/Strings.h"
#include "ui/widgets/KeyFigure.h"

#include <QGridLayout>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace headroom {
namespace {

constexpr int MostColumns = 3;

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
        figure->layout()->setSpacing(0);
        figure->hide();
        m_figures.emplace(metric.name, figure);
    }
    m_grid->setVerticalSpacing(5);
    body()->setContentsMargins(15, 0, 15, 7);
    body()->addLayout(m_grid);
}

void ScoreCard::showCheckpoint(const Checkpoint& checkpoint, TaskKind task)
{
    if (std::exchange(m_shown, checkpoint.folder) != checkpoint.folder) {
        loadIntervals(checkpoint, task);
    }
    const int columns = infoOf(task).segments ? 2 : MostColumns; // their titles are long
    for (int column = 0; column < MostColumns; ++column) {
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    }
    const std::vector<std::string_view> shown = shownMetrics(checkpoint.metrics, task);
    for (const auto& [metric, figure] : m_figures) {
        m_grid->removeWidget(figure);
        figure->setVisible(std::ranges::count(shown, metric) > 0);
    }
    for (int place = 0; const std::string_view metric : shown) {
        KeyFigure* figure = m_figures.at(metric);
        m_grid->addWidget(figure, place / columns, place % columns);
        figure->setCaption(metricTitle(metric, task));
        ++place;
        const std::optional<double> score = scoreOf(checkpoint.metrics, metric);
        const QString text = toQString(checkpoint.metrics.contains(metric) ? formatScore(metric, score) : "");
        figure->setValue(score ? text : QString(), score ? QString() : text);
    }
}

void ScoreCard::loadIntervals(const Checkpoint& checkpoint, TaskKind task)
{
    const QString name = toQString(checkpointName(checkpoint.step));
    const auto show = [this, name](const Intervals& intervals) {
        const bool showsAny = std::ranges::any_of(m_figures, [&](const auto& figure) {
            return !figure.second->isHidden() && intervals.contains(figure.first);
        });
        setSubtitle(showsAny ? tr("%1 · with 95% intervals").arg(name) : name);
        for (const auto& [metric, figure] : m_figures) {
            const auto found = intervals.find(metric);
            // A space keeps the line's room, so that the card does not jump.
            figure->setNote(found == intervals.end() ? " " : toQString(formatInterval(metric, found->second)));
        }
    };
    show({});
    // The report beside this card says why predictions cannot be read.
    m_background.run([checkpoint, task](const Job& job) { return readScoreIntervals(checkpoint, task, job); }, show,
                     [](const Error&) {});
}

} // namespace headroom
