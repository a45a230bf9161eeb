#include "ui/pages/data/ClipCard.h"

#include "data/ClipReader.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/ExampleHeading.h"
#include "ui/pages/data/ExampleTexts.h"
#include "ui/pages/data/TransportBar.h"
#include "ui/pages/data/Wording.h"
#include "ui/plots/ClipPlot.h"
#include "ui/state/Draft.h"
#include "ui/state/Player.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/Labels.h"

#include <QShortcut>
#include <QStackedWidget>

#include <chrono>

namespace headroom {

ClipCard::ClipCard(const Draft& draft, std::unique_ptr<AudioOutput> output, QWidget* parent)
    : Card({}, parent)
    , m_draft(draft)
    , m_player(new Player(std::move(output), this))
    , m_heading(new ExampleHeading("clip", draft))
    , m_plot(new ClipPlot)
    , m_message(new EmptyState)
    , m_stack(new QStackedWidget)
    , m_note(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_scope(makeLinkButton({}))
    , m_transcript(new ExampleTexts(draft))
    , m_transport(new TransportBar(m_player, m_plot))
    , m_feed(*m_player)
{
    setAccessibleName(tr("Selected clip"));
    m_plot->setObjectName("clipPlot");
    m_plot->setAccessibleName(tr("Waveform and spectrogram"));
    m_plot->setAccessibleDescription(tr("Left and Right move the cursor; Space plays."));
    m_message->setObjectName("clipMessage");
    m_stack->setContentsMargins(8, 0, 8, 0);
    m_stack->setMinimumHeight(160);
    m_stack->addWidget(m_plot);
    m_stack->addWidget(m_message);
    m_transcript->setContentsMargins(15, 0, 15, 8);
    m_transcript->setMinimumHeight(88);
    m_transcript->setMaximumHeight(154);
    m_transcript->hide();

    body()->setContentsMargins({});
    body()->setSpacing(0);
    body()->addWidget(m_heading);
    body()->addWidget(m_stack, 3);
    body()->addLayout(makeNoteRow());
    body()->addWidget(m_transcript, 1);
    body()->addWidget(makeDivider());
    body()->addWidget(m_transport);
    connectParts();
    connectFeed();
    updateLens();
}

QLayout* ClipCard::makeNoteRow()
{
    m_note->setObjectName("clipNote");
    m_scope->setObjectName("wholeRecording");
    m_scope->hide();
    m_note->setContentsMargins(0, 4, 0, 4);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(15, 0, 15, 4);
    row->setSpacing(12);
    row->addWidget(m_note, 1);
    row->addWidget(m_scope, 0, Qt::AlignRight);
    return row;
}

void ClipCard::connectParts()
{
    connect(&m_draft, &Draft::optionsChanged, this, &ClipCard::updateLens);
    connect(m_heading, &ExampleHeading::viewChanged, this, &ClipCard::updateLens);
    connect(m_scope, &QPushButton::clicked, this, [this] {
        m_lens.withinRecording = !m_lens.withinRecording;
        updateLens();
    });
    connect(m_transport, &TransportBar::stepRequested, this, &ClipCard::stepRequested);
    connect(m_transport, &TransportBar::frequencyChosen, this, [this](double hertz) {
        m_lens.maxFrequency = hertz;
        updateLens();
    });
    connect(m_player, &Player::positionChanged, this,
            [this](double seconds) { m_plot->setCursorSeconds(m_feed.stretchStart() + seconds); });
    connect(m_player, &Player::refused, this,
            [this] { setNote(tr("The audio device would not play. Check the system's sound settings.")); });
    new QShortcut(Qt::Key_Space, m_plot, this, &ClipCard::togglePlayback, Qt::WidgetShortcut);
}

void ClipCard::connectFeed()
{
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(400));
    connect(&m_patience, &QTimer::timeout, this, [this] {
        m_message->showProgress(tr("Reading the clip"), {});
        showMessage();
    });
    connect(&m_feed, &ClipFeed::awaited, &m_patience, qOverload<>(&QTimer::start));
    connect(&m_feed, &ClipFeed::changed, this, &ClipCard::describe);
    connect(&m_feed, &ClipFeed::drawn, this, &ClipCard::showPlot);
    connect(&m_feed, &ClipFeed::detailed, m_plot, &ClipPlot::setDetail);
    connect(&m_feed, &ClipFeed::troubled, this, &ClipCard::setNote);
    connect(&m_feed, &ClipFeed::failed, this, [this](const QString& message) {
        m_message->showMessage("warning", tr("This clip cannot be read"), message, ColorRole::Warning);
        showMessage();
    });
    connect(m_plot, &ClipPlot::seekRequested, &m_feed, &ClipFeed::seek);
    connect(m_plot, &ClipPlot::viewChanged, &m_feed, [this] {
        const QCPRange view = m_plot->view();
        m_feed.setView(m_plot->isZoomed() ? std::optional(std::pair(view.lower, view.upper)) : std::nullopt);
    });
}

void ClipCard::showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry)
{
    m_className = classNameOf(*dataset, dataset->entries.at(entry));
    m_task = dataset->task;
    m_transcript->setVisible(m_task == TaskKind::SpeechRecognition);
    m_transcript->showEntry(dataset, entry);
    m_feed.setEntry(dataset, entry);
}

void ClipCard::clear()
{
    m_patience.stop();
    m_feed.clear();
    m_lens.maxFrequency.reset();
    updateLens();
    m_plot->setClip(nullptr);
    m_plot->annotations().setAnnotations(nullptr);
    m_heading->setText({}, {});
    m_transcript->clear();
}

void ClipCard::setSteps(bool back, bool forward)
{
    m_transport->setSteps(back, forward);
}

void ClipCard::togglePlayback()
{
    m_player->toggle();
}

void ClipCard::hideEvent(QHideEvent* event)
{
    m_feed.pause();
    Card::hideEvent(event);
}

/// Brings it up to date with the controls and the draft.
void ClipCard::updateLens()
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    const bool asModel = outline && infoOf(outline->task).hears && m_heading->showsModelInput();
    m_transcript->showAsTokens(asModel);
    m_lens.recipe = asModel ? std::optional(outline->recipe) : std::nullopt;
    m_lens.channel = channelOf(m_draft.options());
    m_feed.setLens(m_lens);
}

void ClipCard::showPlot(const std::shared_ptr<const Clip>& clip, bool keepView)
{
    m_patience.stop();
    m_plot->setClip(clip, keepView);
    // Its list may be open while an overview fills in.
    const double frequency = clip->overview.extent.maxFrequency;
    if (std::exchange(m_shownFrequency, frequency) != frequency || !keepView) {
        m_transport->setFrequencies(clip->bandFrequencies.empty() ? clip->sound.sampleRate : 0, frequency);
    }
    m_stack->setCurrentWidget(m_plot);
    describe();
}

void ClipCard::showMessage()
{
    m_patience.stop();
    m_plot->setClip(nullptr);
    m_stack->setCurrentWidget(m_message);
    describe();
}

void ClipCard::describe()
{
    const Entry& entry = m_feed.entry();
    const ClipRequest& shown = m_feed.request();
    m_heading->setText(clipNameOf(entry),
                       clipFacts(entry, m_className, m_feed.showsRecording() ? nullptr : m_feed.measured()));
    m_scope->setVisible(entry.portion == Portion::Window && !shown.recipe);
    m_scope->setText(m_lens.withinRecording ? tr("Show only the window") : tr("Show the whole recording"));
    setNote(note());

    const double origin = originOf(shown.entry);
    m_transport->setSpan(origin + shown.startSeconds,
                         m_feed.isLong() ? std::optional(origin + shown.entry.audio.seconds()) : std::nullopt);
    const QCPRange window = QCPRange(0, entry.audio.seconds()) + originOf(entry);
    m_plot->annotations().setWindow(m_feed.showsRecording() ? std::optional(window) : std::nullopt);
    m_plot->annotations().setAnnotations(m_feed.annotations());
}

QString ClipCard::note() const
{
    const ClipRequest& shown = m_feed.request();
    if (shown.recipe) {
        return recipeNote(*shown.recipe,
                          shown.entry.estimated ? shown.recipe->maxSeconds() : shown.entry.audio.seconds(), m_task);
    }
    if (m_stack->currentWidget() != m_plot || (!m_feed.isLong() && !m_feed.showsRecording())) {
        return {};
    }
    if (m_feed.isLong() && m_feed.share() < 1) {
        return tr("Drawing the overview · %1%").arg(static_cast<int>(100 * m_feed.share()));
    }
    return recordingNote(shown.entry.audio, m_feed.annotations() ? std::ssize(*m_feed.annotations()) : 0);
}

void ClipCard::setNote(const QString& text)
{
    m_note->setText(text);
    m_note->setVisible(!text.isEmpty());
}

} // namespace headroom
