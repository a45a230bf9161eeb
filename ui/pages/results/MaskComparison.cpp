#include "ui/pages/results/MaskComparison.h"

#include "data/images/ImageData.h"
#include "image/Palette.h"
#include "image/Resize.h"
#include "metrics/Metric.h"
#include "ui/images/ClassLegend.h"
#include "ui/images/PictureView.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/Labels.h"

#include <QGridLayout>
#include <QStackedLayout>

#include <algorithm>
#include <chrono>

namespace headroom {
namespace {

/// Enough to zoom into, beside masks of StoredMaskSide.
constexpr int LongestPhotoSide = 2048;

constexpr PixelLabel Right = 0;
constexpr PixelLabel Wrong = 1;
/// They lie over photographs, so they are the same in both themes.
constexpr std::array<Rgb, 2> ErrorColours{{{24, 24, 28}, {255, 69, 58}}};

Mask errorsOf(const StoredMasks& masks)
{
    Mask errors = masks.truth;
    std::ranges::transform(masks.truth.labels, masks.predicted.labels, errors.labels.begin(),
                           [](PixelLabel truth, PixelLabel predicted) {
                               if (truth == IgnoredPixel) {
                                   return IgnoredPixel;
                               }
                               return truth == predicted ? Right : Wrong;
                           });
    return errors;
}

/// The truth's classes with their shares, and then those that were only predicted.
std::vector<ClassShare> legendOf(const StoredMasks& masks)
{
    std::vector<ClassShare> legend = classSharesOf(masks.truth);
    for (const ClassShare& predicted : classSharesOf(masks.predicted)) {
        if (std::ranges::find(legend, predicted.label, &ClassShare::label) == legend.end()) {
            legend.push_back({.label = predicted.label});
        }
    }
    return legend;
}

} // namespace

MaskComparison::MaskComparison(QWidget* parent)
    : QWidget(parent)
    , m_absence(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_imageStack(new QStackedLayout)
    , m_legend(new ClassLegend)
{
    m_absence->setObjectName("imageAbsence");
    m_absence->setAlignment(Qt::AlignTop | Qt::AlignLeft);
    m_absence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_legend->setObjectName("maskLegend");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(makePanes(), 1);
    column->addWidget(m_legend);

    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(300));
    m_patience.callOnTimeout(this, &MaskComparison::showWhenDue);
    connect(m_legend, &ClassLegend::highlightChanged, this, [this](std::optional<PixelLabel> label) {
        m_views[TruthPane]->setHighlighted(label);
        m_views[PredictionPane]->setHighlighted(label);
    });
}

QLayout* MaskComparison::makePanes()
{
    const QStringList titles{tr("Image"), tr("Truth"), tr("Prediction"), tr("Errors")};
    const QStringList names{"image", "truth", "prediction", "error"};
    auto* grid = new QGridLayout;
    grid->setSpacing(8);
    for (const Pane pane : {ImagePane, TruthPane, PredictionPane, ErrorPane}) {
        auto* view = m_views.at(pane) = new PictureView;
        view->setObjectName(names.at(pane) + "Pane");
        view->setAccessibleName(titles.at(pane));
        view->setAlignment(Qt::AlignLeft | Qt::AlignTop);
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        QLabel* facts = m_facts.at(pane) = new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText);
        facts->setObjectName(names.at(pane) + "Facts");
        facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QLabel* title = makeLabel(titles.at(pane), TextRole::Note);
        setFontWeight(title, QFont::DemiBold);

        auto* heading = new QHBoxLayout;
        heading->addWidget(title);
        heading->addWidget(facts, 1);
        auto* column = new QVBoxLayout;
        column->setSpacing(4);
        column->addLayout(heading);
        if (pane == ImagePane) {
            column->addLayout(m_imageStack, 1);
        } else {
            view->shareViewpoint(*m_views[ImagePane]);
            column->addWidget(view, 1);
        }
        grid->addLayout(column, pane / 2, pane % 2);
        grid->setRowStretch(pane / 2, 1);
        grid->setColumnStretch(pane % 2, 1);
    }
    m_imageStack->addWidget(m_views[ImagePane]);
    m_imageStack->addWidget(m_absence);
    return grid;
}

MaskComparison::Masks MaskComparison::readMasks(const MaskReport& report, const ScoredImage& image)
{
    Masks masks{.stored = report.reader.masksOf(image)};
    masks.errors = errorsOf(masks.stored);
    masks.legend = legendOf(masks.stored);
    return masks;
}

MaskComparison::Photo MaskComparison::readPhoto(const RunExamples& examples, std::int64_t row)
{
    const ReadableExample example = examples.open(row);
    if (!example.dataset->images) {
        throw badInput("The index of {} is not one of images.", examples.run().string());
    }
    const Image image = imageOf(*example.dataset, example.row);
    const ImageSize shown = fittedWithin(image.size, LongestPhotoSide);
    return {.picture = shown == image.size ? toQImage(image) : toQImage(resized(image, shown)),
            .colours = example.dataset->images->colours};
}

void MaskComparison::showImage(const std::shared_ptr<const MaskReport>& report, const ScoredImage& image,
                               const RunExamples& examples)
{
    if (image.id != m_image.id) {
        m_views[ImagePane]->viewpoint().showAll();
    }
    m_report = report;
    m_image = image;
    m_masks.reset();
    m_photo.reset();
    m_patience.start();
    const auto takeMasks = [this](Masks masks) {
        m_masks = std::move(masks);
        showWhenDue();
    };
    const auto takePhoto = [this](Photo photo) {
        m_photo = std::move(photo);
        showWhenDue();
    };
    m_maskReader.run([report, image](const Job&) { return readMasks(*report, image); }, takeMasks,
                     [takeMasks](const Error& error) { takeMasks({.trouble = toQString(error.what())}); });
    m_photoReader.run([examples, row = image.row](const Job&) { return readPhoto(examples, row); }, takePhoto,
                      [takePhoto](const Error& error) { takePhoto({.trouble = toQString(error.what())}); });
}

void MaskComparison::showWhenDue()
{
    if (!m_masks || (!m_photo && m_patience.isActive())) {
        return;
    }
    m_patience.stop();
    const Masks& masks = *m_masks;
    const Photo photo = m_photo.value_or(Photo());
    if (photo.colours.size() == m_report->classes.size()) {
        m_colours = photo.colours;
    } else if (m_colours.empty()) {
        m_colours = classColours(static_cast<int>(m_report->classes.size()));
    }
    const PixelClasses classes = PixelClasses::of(m_report->classes, m_colours);
    for (PictureView* view : m_views) {
        view->setPicture(photo.picture);
    }
    m_views[TruthPane]->setLabels(masks.stored.truth, classes);
    m_views[PredictionPane]->setLabels(masks.stored.predicted, classes);
    m_views[ErrorPane]->setLabels(
        masks.errors, {.names = {tr("Right"), tr("Wrong")}, .colours = {ErrorColours.begin(), ErrorColours.end()}});
    m_legend->setClasses(classes, masks.legend);
    setOpacity(m_opacity);

    m_facts[ImagePane]->setText(tr("%1 × %2").arg(m_image.size.width).arg(m_image.size.height));
    m_facts[PredictionPane]->setText(
        m_image.meanIou ? tr("mean IoU %1").arg(toQString(formatScore("mean_iou", m_image.meanIou))) : QString());
    m_facts[ErrorPane]->setText(m_image.accuracy
                                    ? tr("in red: %1 of the pixels").arg(formatShare(1 - *m_image.accuracy))
                                    : tr("every pixel is ignored"));
    if (!masks.trouble.isEmpty()) {
        m_absence->setText(masks.trouble);
    } else {
        m_absence->setText(m_photo ? tr("The image cannot be shown. %1").arg(photo.trouble) : tr("Reading the image…"));
    }
    m_imageStack->setCurrentIndex(photo.picture.isNull() || !masks.trouble.isEmpty() ? 1 : 0);
}

void MaskComparison::clear()
{
    m_colours.clear();
    for (PictureView* view : m_views) {
        view->clear();
    }
}

void MaskComparison::setOpacity(double opacity)
{
    m_opacity = opacity;
    for (PictureView* view : m_views) {
        view->setOpacity(view->picture().isNull() ? 1 : opacity);
    }
}

} // namespace headroom
