#include "ui/pages/tryit/SegmentView.h"

#include "image/ImageFile.h"
#include "image/Palette.h"
#include "system/File.h"
#include "ui/images/ClassLegend.h"
#include "ui/images/PictureView.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <QBoxLayout>
#include <QSlider>

#include <algorithm>

namespace headroom {
namespace {

struct Segmented {
    QImage picture;
    Mask mask;
    PixelClasses classes;
    std::vector<ClassShare> shares;
};

std::vector<std::byte> bytesOf(const std::filesystem::path& path)
{
    const File file(path, File::Mode::Read);
    std::vector<std::byte> bytes(file.size());
    file.readAt(0, bytes);
    return bytes;
}

Segmented readSegmented(const Prediction& prediction, const std::vector<std::string>& classes)
{
    const RawMask stored = decodeMask(bytesOf(prediction.mask), prediction.mask.string());
    Mask mask{.size = stored.size, .labels = std::vector<PixelLabel>(stored.values.size())};
    std::ranges::transform(stored.values, mask.labels.begin(), [&](std::uint32_t value) {
        return value < classes.size() ? static_cast<PixelLabel>(value) : IgnoredPixel;
    });
    const std::vector<Rgb> colours =
        stored.palette.size() >= classes.size() ? stored.palette : classColours(static_cast<int>(classes.size()));
    std::vector<ClassShare> shares = classSharesOf(mask);
    return {.picture = toQImage(decodeImage(bytesOf(prediction.input), prediction.input)),
            .mask = std::move(mask),
            .classes = PixelClasses::of(classes, std::span(colours).first(classes.size())),
            .shares = std::move(shares)};
}

} // namespace

SegmentView::SegmentView(QWidget* parent)
    : QWidget(parent)
    , m_picture(new PictureView)
    , m_legend(new ClassLegend)
{
    m_picture->setObjectName("tryPicture");
    m_picture->setAccessibleName(tr("The image under its mask"));
    m_legend->setObjectName("tryLegend");
    auto* opacity = new QSlider(Qt::Horizontal);
    opacity->setObjectName("tryOpacity");
    opacity->setAccessibleName(tr("Opacity of the mask"));
    opacity->setRange(0, 100);
    opacity->setSingleStep(5);
    opacity->setValue(static_cast<int>(100 * m_picture->overlay().opacity));
    opacity->setFixedWidth(96);

    auto* fader = new QHBoxLayout;
    fader->addWidget(makeLabel(tr("Mask"), TextRole::Note, ColorRole::SecondaryText));
    fader->addWidget(opacity);
    auto* below = new QHBoxLayout;
    below->addWidget(m_legend, 1);
    below->addLayout(fader);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(7, 0, 7, 0);
    column->addWidget(m_picture, 1);
    column->addLayout(below);

    connect(opacity, &QSlider::valueChanged, this, [this](int value) { m_picture->setOpacity(value / 100.0); });
    connect(m_legend, &ClassLegend::highlightChanged, m_picture, &PictureView::setHighlighted);
}

void SegmentView::showPrediction(const Prediction& prediction, const std::vector<std::string>& classes)
{
    m_reader.run([prediction, classes](const Job& /*job*/) { return readSegmented(prediction, classes); },
                 [this](Segmented read) {
                     m_legend->setClasses(read.classes, read.shares);
                     m_picture->setPicture(std::move(read.picture));
                     m_picture->setLabels(std::move(read.mask), std::move(read.classes));
                 },
                 [this](const Error& error) { Q_EMIT failed(toQString(error.what())); });
}

void SegmentView::clear()
{
    m_reader.cancel();
    m_picture->clear();
    m_legend->setClasses({}, {});
}

} // namespace headroom
