#include "ui/pages/data/TransportBar.h"

#include "ui/plots/ClipPlot.h"
#include "ui/state/Player.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSlider>

#include <set>

namespace headroom {
namespace {

QToolButton* makeControl(const char* objectName, const QString& icon, const QString& name)
{
    QToolButton* button = makeIconButton(icon, name);
    button->setObjectName(objectName);
    return button;
}

QWidget* makeVolume(Player* player)
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("volume");
    slider->setAccessibleName(TransportBar::tr("Volume"));
    slider->setRange(0, 100);
    slider->setSingleStep(5);
    slider->setMinimumWidth(32);
    slider->setMaximumWidth(64);
    QObject::connect(slider, &QSlider::valueChanged, player, [player](int value) { player->setVolume(value / 100.0); });
    slider->setValue(90);

    auto* volume = new QWidget;
    auto* row = new QHBoxLayout(volume);
    row->setContentsMargins({});
    row->addWidget(new IconLabel(theme::icon("volume")));
    row->addWidget(slider);
    return volume;
}

} // namespace

TransportBar::TransportBar(Player* player, ClipPlot* plot, QWidget* parent)
    : QWidget(parent)
    , m_player(player)
    , m_plot(plot)
    , m_previous(makeControl("previousClip", "previous", tr("Previous clip")))
    , m_play(makeControl("play", "play", tr("Play")))
    , m_next(makeControl("nextClip", "next", tr("Next clip")))
    , m_position(makeLabel())
    , m_duration(new ElidedLabel({}, TextRole::Body, ColorRole::SecondaryText))
    , m_volume(makeVolume(player))
    , m_silence(new IconLabel(theme::icon("mute")))
    , m_frequency(new QComboBox)
    , m_zoomOut(makeControl("zoomOut", "minus", tr("Zoom out")))
    , m_zoomIn(makeControl("zoomIn", "plus", tr("Zoom in")))
    , m_showAll(makeControl("zoomAll", "fit", tr("Show the whole clip")))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(15, 8, 15, 8);
    row->setSpacing(4);
    addPlayback(row);
    row->addStretch();
    addView(row);
    showPlayer();
    showZoom();
}

void TransportBar::addPlayback(QHBoxLayout* row)
{
    m_play->setCheckable(true);
    m_position->setObjectName("playPosition");
    m_silence->setObjectName("noAudioDevice");
    m_silence->setAccessibleName(tr("No speakers"));
    m_silence->setToolTip(m_silence->accessibleName());
    m_position->setFont(theme::tabular(m_position->font()));
    m_duration->setFont(m_position->font());
    setFontWeight(m_position, QFont::Medium);
    row->addWidget(m_previous);
    row->addWidget(m_play);
    row->addWidget(m_next);
    row->addSpacing(8);
    row->addWidget(m_position);
    row->addWidget(m_duration);
    row->addStretch();
    row->addWidget(m_volume);
    row->addWidget(m_silence);
    row->addSpacing(4);

    connect(m_previous, &QToolButton::clicked, this, [this] { Q_EMIT stepRequested(-1); });
    connect(m_next, &QToolButton::clicked, this, [this] { Q_EMIT stepRequested(1); });
    connect(m_play, &QToolButton::clicked, m_player, &Player::toggle);
    connect(m_player, &Player::stateChanged, this, &TransportBar::showPlayer);
    connect(m_player, &Player::positionChanged, this, &TransportBar::showPosition);
}

void TransportBar::addView(QHBoxLayout* row)
{
    m_frequency->setObjectName("frequencyRange");
    m_frequency->setAccessibleName(tr("Frequency range"));
    m_frequency->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    row->addWidget(m_frequency);
    row->addSpacing(4);
    row->addWidget(m_zoomOut);
    row->addWidget(m_zoomIn);
    row->addWidget(m_showAll);

    connect(m_frequency, &QComboBox::activated, this,
            [this] { Q_EMIT frequencyChosen(m_frequency->currentData().toDouble()); });
    connect(m_zoomOut, &QToolButton::clicked, this, [this] { m_plot->zoom(0.5); });
    connect(m_zoomIn, &QToolButton::clicked, this, [this] { m_plot->zoom(2); });
    connect(m_showAll, &QToolButton::clicked, m_plot, &ClipPlot::showAll);
    connect(m_plot, &ClipPlot::viewChanged, this, &TransportBar::showZoom);
}

void TransportBar::setSteps(bool back, bool forward)
{
    m_previous->setEnabled(back);
    m_next->setEnabled(forward);
}

void TransportBar::setSpan(double startSeconds, std::optional<double> endSeconds)
{
    m_start = startSeconds;
    m_end = endSeconds;
    showPosition();
}

void TransportBar::setFrequencies(int sampleRate, double chosen)
{
    m_frequency->clear();
    m_frequency->setVisible(sampleRate > 0);
    const double highest = sampleRate / 2.0;
    std::set<double> choices{highest, chosen};
    for (int hertz = 1000; hertz < highest; hertz *= 2) {
        if (hertz >= highest / 32) {
            choices.insert(hertz);
        }
    }
    for (const double hertz : choices) {
        m_frequency->addItem(tr("0–%1 kHz").arg(hertz / 1000, 0, 'g', hertz >= 1e5 ? 3 : 2), hertz);
    }
    m_frequency->setCurrentIndex(m_frequency->findData(chosen));
}

void TransportBar::showPlayer()
{
    const bool playing = m_player->isPlaying();
    const bool audible = m_player->hasDevice();
    m_play->setEnabled(m_player->canPlay());
    m_play->setChecked(playing);
    m_play->setIcon(playing ? theme::icon("pause", ColorRole::Accent) : theme::icon("play", ColorRole::Text));
    m_play->setAccessibleName(playing ? tr("Pause") : tr("Play"));
    m_play->setToolTip(audible ? tr("%1 (Space)").arg(m_play->accessibleName())
                               : tr("There is no audio device to play on."));
    m_volume->setVisible(audible);
    m_silence->setVisible(!audible);
    showPosition();
}

void TransportBar::showPosition()
{
    m_position->setText(QString::number(m_start + m_player->position(), 'f', 2));
    m_duration->setText(tr("/ %1 s").arg(m_end.value_or(m_start + m_player->duration()), 0, 'f', m_end ? 0 : 2));
}

void TransportBar::showZoom()
{
    m_zoomIn->setEnabled(m_plot->canZoomIn());
    m_zoomOut->setEnabled(m_plot->isZoomed());
    m_showAll->setEnabled(m_plot->isZoomed());
}

} // namespace headroom
