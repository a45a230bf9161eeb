#include "ui/pages/data/ImageCard.h"

#include "data/ThreadStop.h"
#include "data/images/ImageData.h"
#include "image/Resize.h"
#include "ui/images/ClassLegend.h"
#include "ui/images/PictureView.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/ExampleHeading.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/Labels.h"

#include <QSlider>
#include <QStackedWidget>

#include <chrono>

namespace headroom {
namespace {

/// A larger picture is shown shrunk to this, which bounds what the card holds at 54 MiB.
constexpr int LongestSide = 3072;

QToolButton* addButton(QHBoxLayout* row, const char* objectName, const QString& icon, const QString& name)
{
    QToolButton* button = makeIconButton(icon, name);
    button->setObjectName(objectName);
    row->addWidget(button);
    return button;
}

} // namespace

ImageCard::ImageCard(const Draft& draft, QWidget* parent)
    : Card({}, parent)
    , m_draft(draft)
    , m_heading(new ExampleHeading("image", draft))
    , m_view(new PictureView)
    , m_message(new EmptyState)
    , m_stack(new QStackedWidget)
    , m_note(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_legend(new ClassLegend)
{
    setAccessibleName(tr("Selected image"));
    m_view->setObjectName("imageView");
    m_view->setAccessibleName(tr("The image, under its mask"));
    m_view->setAccessibleDescription(tr("Plus and Minus zoom, the arrows pan, and 0 shows all."));
    m_message->setObjectName("imageMessage");
    m_note->setObjectName("imageNote");
    m_note->setContentsMargins(15, 6, 15, 0);
    m_legend->setObjectName("imageLegend");
    m_legend->setAccessibleName(tr("The classes in this image"));
    m_stack->setContentsMargins(15, 2, 15, 0);
    m_stack->setMinimumHeight(120);
    m_stack->addWidget(m_view);
    m_stack->addWidget(m_message);
    auto* legend = new QVBoxLayout;
    legend->setContentsMargins(9, 6, 3, 6);

    body()->setContentsMargins({});
    body()->setSpacing(0);
    body()->addWidget(m_heading);
    body()->addWidget(m_stack, 1);
    body()->addWidget(m_note);
    body()->addLayout(legend);
    legend->addWidget(m_legend);
    body()->addWidget(makeDivider());
    body()->addLayout(makeControls());

    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(400));
    connect(&m_patience, &QTimer::timeout, this, [this] {
        m_message->showProgress(tr("Reading the image"), {});
        showMessage();
    });
    connect(m_legend, &ClassLegend::highlightChanged, m_view, &PictureView::setHighlighted);
    connect(m_heading, &ExampleHeading::viewChanged, this, [this] { load(m_request); });
}

QLayout* ImageCard::makeControls()
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(15, 8, 15, 8);
    row->setSpacing(4);
    m_previous = addButton(row, "previousImage", "previous", tr("Previous image"));
    m_next = addButton(row, "nextImage", "next", tr("Next image"));
    connect(m_previous, &QToolButton::clicked, this, [this] { Q_EMIT stepRequested(-1); });
    connect(m_next, &QToolButton::clicked, this, [this] { Q_EMIT stepRequested(1); });
    row->addStretch(1);
    addOpacity(row);
    row->addStretch(1);
    addZoom(row);
    return row;
}

void ImageCard::addOpacity(QHBoxLayout* row)
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("maskOpacity");
    slider->setAccessibleName(tr("The mask's opacity"));
    slider->setToolTip(slider->accessibleName());
    slider->setRange(0, 100);
    slider->setSingleStep(5);
    slider->setPageStep(25);
    slider->setMinimumWidth(48);
    slider->setMaximumWidth(160);
    QLabel* figure = makeLabel({}, TextRole::Note, ColorRole::SecondaryText);
    figure->setFont(theme::tabular(figure->font()));
    figure->setFixedWidth(figure->fontMetrics().horizontalAdvance("100%") + 2);
    connect(slider, &QSlider::valueChanged, this, [this, figure](int percent) {
        figure->setText(QString::number(percent) + '%');
        m_view->setOpacity(percent / 100.0);
    });
    slider->setValue(50);
    row->addWidget(makeLabel(tr("Mask"), TextRole::Note, ColorRole::SecondaryText));
    row->addSpacing(4);
    row->addWidget(slider, 8);
    row->addSpacing(4);
    row->addWidget(figure);
}

void ImageCard::addZoom(QHBoxLayout* row)
{
    Viewpoint* viewpoint = &m_view->viewpoint();
    QToolButton* out = addButton(row, "zoomImageOut", "minus", tr("Zoom out"));
    QToolButton* in = addButton(row, "zoomImageIn", "plus", tr("Zoom in"));
    QToolButton* all = addButton(row, "zoomImageAll", "fit", tr("Show the whole image"));
    connect(out, &QToolButton::clicked, viewpoint, [viewpoint] { viewpoint->zoomBy(0.5); });
    connect(in, &QToolButton::clicked, viewpoint, [viewpoint] { viewpoint->zoomBy(2); });
    connect(all, &QToolButton::clicked, viewpoint, &Viewpoint::showAll);
    connect(viewpoint, &Viewpoint::moved, this, [=] {
        out->setEnabled(viewpoint->zoom() > 1);
        all->setEnabled(viewpoint->zoom() > 1);
        in->setEnabled(viewpoint->zoom() < Viewpoint::MostZoom);
    });
    viewpoint->showAll();
}

void ImageCard::showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry)
{
    load({.dataset = dataset, .entry = entry});
}

void ImageCard::clear()
{
    m_patience.stop();
    m_loader.cancel();
    m_request = {};
    m_shownId.clear();
    m_heading->setText({}, {});
    m_view->clear();
    m_legend->setClasses({}, {});
    m_note->hide();
    m_stack->setCurrentWidget(m_view);
}

void ImageCard::setSteps(bool back, bool forward)
{
    m_previous->setEnabled(back);
    m_next->setEnabled(forward);
}

void ImageCard::load(Request request)
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    const bool asModel = outline && infoOf(outline->task).segments && m_heading->showsModelInput();
    request.modelSize = asModel ? std::optional(outline->image.size) : std::nullopt;
    if (!request.dataset || request == m_request) {
        return;
    }
    m_request = request;
    m_patience.start();
    m_loader.run(
        [request](const Job& job) {
            const ThreadStop stoppable(job.stop);
            const ImageSize size = request.modelSize.value_or(request.dataset->entries.at(request.entry).image);
            return shownImage(*request.dataset, request.entry, fittedWithin(size, LongestSide));
        },
        [this](ShownImage shown) { showImage(std::move(shown)); },
        [this](const Error& error) {
            m_message->showMessage("warning", tr("This image cannot be read"), toQString(error.what()),
                                   ColorRole::Warning);
            showMessage();
        });
}

void ImageCard::showImage(ShownImage shown)
{
    const Dataset& dataset = *m_request.dataset;
    const PixelClasses classes = PixelClasses::of(dataset.classes, dataset.images->colours);
    m_view->setPicture(std::move(shown.picture));
    m_view->setLabels(std::move(shown.mask), classes);
    m_legend->setClasses(classes, shown.shares);
    m_stack->setCurrentWidget(m_view);
    describe();
}

void ImageCard::showMessage()
{
    m_view->clear();
    m_legend->setClasses({}, {});
    m_stack->setCurrentWidget(m_message);
    describe();
}

void ImageCard::describe()
{
    const Entry& entry = m_request.dataset->entries.at(m_request.entry);
    m_patience.stop();
    if (std::exchange(m_shownId, entry.id) != entry.id) {
        m_view->viewpoint().showAll();
    }
    m_heading->setText(clipNameOf(entry), imageFacts(entry));
    m_note->setText(m_request.modelSize ? resizingNote(entry.image, *m_request.modelSize) : QString());
    m_note->setVisible(m_request.modelSize.has_value());
}

} // namespace headroom
