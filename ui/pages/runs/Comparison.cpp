#include "ui/pages/runs/Comparison.h"

#include "core/OptionValue.h"
#include "ui/itemmodels/TextTableModel.h"
#include "ui/pages/runs/Overlays.h"
#include "ui/pages/runs/PlainTable.h"
#include "ui/plots/RunPlot.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QComboBox>
#include <QHeaderView>

#include <algorithm>

namespace headroom {
namespace {

RunAxis axisAt(int index)
{
    return index == 0 ? RunAxis::Step : RunAxis::Time;
}

} // namespace

Comparison::Comparison(QWidget* parent)
    : QWidget(parent)
    , m_plotCard(new Card(tr("Curves")))
    , m_choice(new QComboBox)
    , m_axis(new SegmentedControl({tr("Step"), tr("Time")}))
    , m_differences(new TextTableModel(this))
    , m_differencesCard(makeDifferencesCard())
    , m_pacer(this, [this] { showCurves(); })
{
    m_choice->setObjectName("overlayChoice");
    m_choice->setAccessibleName(tr("What to compare"));
    m_choice->setFixedWidth(220);
    m_choice->setMaxVisibleItems(16);
    m_axis->setAccessibleName(tr("Horizontal axis"));
    m_axis->button(0)->setObjectName("compareByStep");
    m_axis->button(1)->setObjectName("compareByTime");
    m_plotCard->addHeaderWidget(m_choice);
    m_plotCard->addHeaderWidget(m_axis);
    m_plotCard->body()->setContentsMargins(13, 0, 15, 4);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(CardSpacing);
    for (Card* card : {m_plotCard, m_differencesCard}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    row->addWidget(m_plotCard, 2);
    row->addWidget(m_differencesCard, 1);

    connect(m_choice, &QComboBox::currentIndexChanged, this, [this] {
        m_wanted = m_choice->currentData().toString();
        dropPlot();
        m_pacer.hurry();
    });
    connect(m_axis, &SegmentedControl::currentChanged, this, [this](int index) {
        if (m_plot != nullptr) {
            m_plot->setRunAxis(axisAt(index));
        }
    });
}

Comparison::~Comparison()
{
    dropPlot();
}

Card* Comparison::makeDifferencesCard()
{
    auto* card = new Card(tr("Options that differ"));
    QTableView* table = makePlainTable(m_differences, "differences", tr("Options that differ"));
    table->setSelectionMode(QTableView::NoSelection);
    table->horizontalHeader()->setMaximumSectionSize(200);
    card->body()->setContentsMargins(9, 0, 9, 8);
    card->body()->addWidget(table, 1);
    return card;
}

void Comparison::setRuns(const RunRecords& runs)
{
    RunRecords shown = runs;
    std::erase_if(shown, [](const auto& run) { return !run->readable; });
    const std::size_t asked = shown.size();
    shown.resize(std::min(shown.size(), OverlayColors.size()));
    showDifferences(shown);

    QStringList names;
    for (const auto& run : shown) {
        names << toQString(run->name());
    }
    const auto shows = [](const auto& feed, const auto& run) { return feed->shows(run->folder); };
    if (names != m_names || !std::ranges::equal(m_feeds, shown, shows)) {
        dropPlot();
        m_names = names;
        std::vector<std::unique_ptr<RunFeed>> earlier = std::exchange(m_feeds, {});
        for (const auto& run : shown) {
            const auto kept = std::ranges::find_if(earlier, [&](const auto& feed) { return feed && shows(feed, run); });
            if (kept != earlier.end()) {
                m_feeds.push_back(std::move(*kept));
                continue;
            }
            RunFeed* feed = m_feeds.emplace_back(std::make_unique<RunFeed>()).get();
            feed->open(run->folder);
            connect(feed, &RunFeed::changed, this,
                    [this, feed] { feed->isLive() ? m_pacer.request() : m_pacer.hurry(); });
        }
        m_pacer.hurry();
    }
    m_plotCard->setSubtitle(asked > shown.size() ? tr("the first %1 of %2 runs").arg(shown.size()).arg(asked)
                                                 : tr("scroll to zoom"));
}

void Comparison::showDifferences(const RunRecords& runs)
{
    const std::vector<std::string_view> names = differingOptions(runs);
    TextTableModel::Content content{.headings = {"Run"}};
    content.headings.insert(content.headings.end(), names.begin(), names.end());
    for (const auto& run : runs) {
        content.keys.push_back(OverlayColors.at(content.rows.size()));
        std::vector<std::string>& row = content.rows.emplace_back(1, run->name());
        for (const std::string_view name : names) {
            row.push_back(toOptionText(optionSpec(name), run->options.value(name)));
        }
    }
    m_differences->setContent(std::move(content));
    const QString none = runs.size() > 1 ? tr("none") : tr("tick two or more runs");
    m_differencesCard->setSubtitle(names.empty() ? none : QString::number(names.size()));
}

std::vector<const RunHistory*> Comparison::histories() const
{
    std::vector<const RunHistory*> all(m_feeds.size());
    std::ranges::transform(m_feeds, all.begin(), [](const auto& feed) { return &feed->history(); });
    return all;
}

void Comparison::showCurves()
{
    const std::vector<const RunHistory*> runs = histories();
    const std::vector<CurveOverlay> overlays = overlaysOf(runs);
    const auto isListed = [this](const CurveOverlay& overlay) { return m_choice->findData(overlay.name) >= 0; };
    if (m_choice->count() != std::ssize(overlays) || !std::ranges::all_of(overlays, isListed)) {
        const QSignalBlocker quiet(m_choice);
        const QVariant before = m_choice->currentData();
        m_choice->clear();
        for (const CurveOverlay& overlay : overlays) {
            m_choice->addItem(overlay.title, overlay.name);
        }
        m_choice->setCurrentIndex(std::max(m_choice->findData(m_wanted), 0));
        if (m_choice->currentData() != before) {
            dropPlot();
        }
    }
    if (m_plot != nullptr) {
        m_plot->refresh();
        return;
    }
    m_plot = new RunPlot(runs, planOverlay(overlays.at(m_choice->currentIndex()), runs, m_names));
    m_plot->setRunAxis(axisAt(m_axis->currentIndex()));
    m_plotCard->body()->addWidget(m_plot, 1);
    setTabOrder(m_axis->button(1), m_plot);
}

void Comparison::dropPlot()
{
    delete std::exchange(m_plot, nullptr); // at once, since it refers to the feeds
}

} // namespace headroom
