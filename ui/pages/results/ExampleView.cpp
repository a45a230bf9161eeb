#include "ui/pages/results/ExampleView.h"

#include "data/ClipReader.h"
#include "runs/RunFolder.h"
#include "ui/pages/data/TextPane.h"
#include "ui/pages/data/TransportBar.h"
#include "ui/plots/ClipPlot.h"
#include "ui/state/Player.h"
#include "ui/state/Speakers.h"
#include "ui/state/Strings.h"
#include "ui/widgets/EmptyState.h"

#include <QShortcut>
#include <QStackedLayout>

#include <chrono>

namespace headroom {
namespace {

/// In less, the choice of frequencies would crowd out the rest of the transport.
constexpr int RoomyWidth = 500;

} // namespace

ExampleView::ExampleView(QWidget* parent)
    : QWidget(parent)
    , m_player(new Player(std::make_unique<Speakers>(), this))
    , m_plot(new ClipPlot)
    , m_transport(new TransportBar(m_player, m_plot))
    , m_text(new TextPane("example"))
    , m_message(new EmptyState)
    , m_stack(new QStackedLayout(this))
    , m_feed(*m_player)
{
    m_plot->setObjectName("examplePlot");
    m_plot->setAccessibleName(tr("Waveform and spectrogram"));
    m_text->setTitle(tr("Text"));
    m_text->setContentsMargins(15, 6, 15, 12);
    m_message->setObjectName("exampleMessage");

    auto* plotRoom = new QHBoxLayout;
    plotRoom->setContentsMargins(8, 0, 8, 0);
    plotRoom->addWidget(m_plot);
    auto* sound = new QWidget;
    auto* column = new QVBoxLayout(sound);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(plotRoom, 1);
    column->addWidget(m_transport);
    m_stack->addWidget(m_message);
    m_stack->addWidget(sound);
    m_stack->addWidget(m_text);

    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(400));
    m_patience.callOnTimeout(this, [this] {
        m_message->showProgress(tr("Reading the %1").arg(toQString(infoOf(m_task).noun)), {});
        m_stack->setCurrentWidget(m_message);
    });
    connectFeed();
    new QShortcut(Qt::Key_Space, m_plot, this, &ExampleView::togglePlayback, Qt::WidgetShortcut);
}

void ExampleView::connectFeed()
{
    connect(m_transport, &TransportBar::stepRequested, this, &ExampleView::stepRequested);
    connect(m_transport, &TransportBar::frequencyChosen, this, [this](double hertz) {
        m_lens.maxFrequency = hertz;
        m_feed.setLens(m_lens);
    });
    connect(&m_feed, &ClipFeed::changed, this, [this] {
        const ClipRequest& shown = m_feed.request();
        const double origin = originOf(shown.entry);
        const double end = origin + shown.entry.audio.seconds();
        m_transport->setSpan(origin + shown.startSeconds, m_feed.isLong() ? std::optional(end) : std::nullopt);
    });
    connect(&m_feed, &ClipFeed::drawn, this, &ExampleView::showClip);
    connect(&m_feed, &ClipFeed::failed, this, &ExampleView::showTrouble);
    connect(&m_feed, &ClipFeed::detailed, m_plot, &ClipPlot::setDetail);
    connect(m_plot, &ClipPlot::viewChanged, this, [this] {
        m_feed.setView(m_plot->isZoomed() ? std::optional(std::pair(m_plot->view().lower, m_plot->view().upper))
                                          : std::nullopt);
    });
    connect(m_plot, &ClipPlot::seekRequested, &m_feed, &ClipFeed::seek);
    connect(m_player, &Player::positionChanged, m_plot,
            [this](double seconds) { m_plot->setCursorSeconds(m_feed.stretchStart() + seconds); });
}

void ExampleView::showExample(const RunExamples& examples, std::int64_t row, TaskKind task)
{
    m_task = task;
    m_feed.clear();
    m_patience.start();
    const auto onError = [this](const Error& error) { showTrouble(toQString(error.what())); };
    if (!infoOf(task).hears) {
        m_opener.run([examples, row](const Job&) { return shownText(examples.at(row).text, TextSide::Source, {}); },
                     [this](ShownText text) {
                         m_patience.stop();
                         m_text->setText(std::move(text), false);
                         m_stack->setCurrentWidget(m_text);
                     },
                     onError);
        return;
    }
    m_opener.run(
        [examples, row](const Job&) {
            return std::pair(examples.open(row), channelOf(RunFolder(examples.run()).options()));
        },
        [this](const std::pair<ReadableExample, std::optional<int>>& opened) {
            m_lens.channel = opened.second;
            m_feed.setLens(m_lens);
            m_feed.setEntry(opened.first.dataset, opened.first.row);
        },
        onError);
}

void ExampleView::showClip(const std::shared_ptr<const Clip>& clip, bool keepView)
{
    m_patience.stop();
    m_plot->setClip(clip, keepView);
    if (!keepView) {
        offerFrequencies();
    }
    m_stack->setCurrentWidget(m_plot->parentWidget());
}

void ExampleView::offerFrequencies()
{
    const ClipRequest& shown = m_feed.request();
    m_transport->setFrequencies(width() >= RoomyWidth ? shown.sampleRate() : 0, shown.maxFrequency);
}

void ExampleView::showTrouble(const QString& message)
{
    m_patience.stop();
    m_message->showMessage("warning", tr("This %1 cannot be read").arg(toQString(infoOf(m_task).noun)), message,
                           ColorRole::Warning);
    m_stack->setCurrentWidget(m_message);
}

void ExampleView::setSteps(bool back, bool forward)
{
    m_transport->setSteps(back, forward);
}

void ExampleView::togglePlayback()
{
    m_player->toggle();
}

void ExampleView::hideEvent(QHideEvent* /*event*/)
{
    m_feed.pause();
}

void ExampleView::resizeEvent(QResizeEvent* /*event*/)
{
    offerFrequencies();
}

} // namespace headroom
