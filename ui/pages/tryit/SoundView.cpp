#include "ui/pages/tryit/SoundView.h"

#include "data/EntryReader.h"
#include "ui/pages/data/TransportBar.h"
#include "ui/plots/ClipPlot.h"
#include "ui/plots/DetectionLanes.h"
#include "ui/state/Player.h"
#include "ui/state/Strings.h"
#include "ui/widgets/EmptyState.h"

#include <QShortcut>
#include <QToolTip>

#include <algorithm>

namespace headroom {

SoundView::SoundView(std::unique_ptr<AudioOutput> output, QWidget* parent)
    : QStackedWidget(parent)
    , m_player(new Player(std::move(output), this))
    , m_plot(new ClipPlot)
    , m_message(new EmptyState)
    , m_transport(new TransportBar(m_player, m_plot))
    , m_feed(*m_player)
{
    m_plot->setObjectName("tryPlot");
    m_plot->setAccessibleName(tr("Waveform, spectrogram and detections"));
    addWidget(m_plot);
    addWidget(m_message);

    connect(m_transport, &TransportBar::frequencyChosen, this, [this](double hertz) {
        m_lens.maxFrequency = hertz;
        m_feed.setLens(m_lens);
    });
    connect(m_player, &Player::positionChanged, this,
            [this](double seconds) { m_plot->setCursorSeconds(m_feed.stretchStart() + seconds); });
    connect(m_player, &Player::refused, this, [this] {
        QToolTip::showText(m_transport->mapToGlobal(QPoint()),
                           tr("The audio device would not play. Check the system's sound settings."));
    });
    new QShortcut(Qt::Key_Space, m_plot, this, &SoundView::togglePlayback, Qt::WidgetShortcut);
    connectFeed();
}

void SoundView::connectFeed()
{
    connect(&m_feed, &ClipFeed::drawn, this, &SoundView::showPlot);
    connect(&m_feed, &ClipFeed::detailed, m_plot, &ClipPlot::setDetail);
    connect(&m_feed, &ClipFeed::failed, this, &SoundView::showFailure);
    connect(&m_feed, &ClipFeed::changed, this, [this] {
        m_transport->setSpan(m_feed.stretchStart(),
                             m_feed.isLong() ? std::optional(m_feed.entry().audio.seconds()) : std::nullopt);
    });
    connect(m_plot, &ClipPlot::seekRequested, &m_feed, &ClipFeed::seek);
    connect(m_plot, &ClipPlot::viewChanged, &m_feed, [this] {
        const QCPRange view = m_plot->view();
        m_feed.setView(m_plot->isZoomed() ? std::optional(std::pair(view.lower, view.upper)) : std::nullopt);
    });
}

void SoundView::showFile(const std::string& file, std::optional<int> channel)
{
    if (std::exchange(m_file, file) == file) {
        return;
    }
    m_feed.clear();
    m_lens.channel = channel;
    m_feed.setLens(m_lens);
    m_opener.run(
        [file](const Job& /*job*/) {
            return std::make_shared<const Dataset>(
                Dataset{.entries = {{.id = file, .audio = probeAudio(file)}}, .reader = entryReader({})});
        },
        [this](const std::shared_ptr<const Dataset>& dataset) { m_feed.setEntry(dataset, 0); },
        [this](const Error& error) { showFailure(toQString(error.what())); });
}

void SoundView::setDetections(std::shared_ptr<const RecordingDetections> detections)
{
    m_plot->detections().setDetections(std::move(detections));
}

void SoundView::focusOn(const Detection& detection)
{
    const double margin = std::max(detection.end - detection.start, 5.0);
    m_feed.seek(detection.start);
    m_plot->showSpan({detection.start - margin, detection.end + margin});
}

void SoundView::togglePlayback()
{
    m_player->toggle();
}

void SoundView::clear()
{
    m_opener.cancel();
    m_feed.clear();
    m_file.clear();
    m_plot->setClip(nullptr);
    setDetections(nullptr);
}

void SoundView::hideEvent(QHideEvent* event)
{
    m_feed.pause();
    QStackedWidget::hideEvent(event);
}

void SoundView::showPlot(const std::shared_ptr<const Clip>& clip, bool keepView)
{
    m_plot->setClip(clip, keepView);
    // Its list may be open while an overview fills in.
    const double frequency = clip->overview.extent.maxFrequency;
    if (std::exchange(m_shownFrequency, frequency) != frequency || !keepView) {
        m_transport->setFrequencies(clip->sound.sampleRate, frequency);
    }
    setCurrentWidget(m_plot);
}

void SoundView::showFailure(const QString& message)
{
    m_file.clear();
    m_plot->setClip(nullptr);
    m_message->showMessage("warning", tr("This sound cannot be shown"), message, ColorRole::Warning);
    setCurrentWidget(m_message);
}

} // namespace headroom
