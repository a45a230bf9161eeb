#include "ui/pages/configure/InputPreview.h"

#include "audio/Features.h"
#include "ui/plots/Magma.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace headroom {
namespace {

constexpr int Columns = 3;
constexpr int MostRows = 2;
constexpr int LeastRowHeight = 96;
constexpr int Gap = 8;
constexpr int CaptionHeight = 19;
constexpr std::int64_t MostColumns = 360;

/// Time runs to the right and frequency upwards. A column stands for the loudest of its frames.
QImage drawBands(const Features& features)
{
    const auto [lowest, highest] = std::ranges::minmax(features.values);
    const float scale = 255 / std::max(highest - lowest, 1e-6F);
    const std::int64_t columns = std::min(features.frames, MostColumns);
    QImage image(static_cast<int>(columns), static_cast<int>(features.width), QImage::Format_Indexed8);
    image.setColorTable(magma());
    image.fill(0);
    for (int band = 0; band < image.height(); ++band) {
        uchar* line = image.scanLine(image.height() - 1 - band);
        for (std::int64_t frame = 0; frame < features.frames; ++frame) {
            const float level = (features.values[(frame * features.width) + band] - lowest) * scale;
            uchar& pixel = line[frame * columns / features.frames];
            pixel = std::max(pixel, static_cast<uchar>(level));
        }
    }
    return image.convertToFormat(QImage::Format_RGB32);
}

QImage drawWaveform(const Features& features)
{
    std::vector<float> peaks(MostColumns, 1e-6F);
    for (std::int64_t frame = 0; frame < features.frames; ++frame) {
        float& peak = peaks[frame * MostColumns / features.frames];
        peak = std::max(peak, std::abs(features.values[frame]));
    }
    const float highest = std::ranges::max(peaks);
    QImage image(MostColumns, 200, QImage::Format_RGB32);
    image.fill(magma().front());
    QPainter painter(&image);
    for (int column = 0; column < image.width(); ++column) {
        const int reach = 1 + static_cast<int>(88 * peaks[column] / highest);
        painter.fillRect(column, 100 - reach, 1, 2 * reach, QColor(magma().at(180)));
    }
    return image;
}

/// The first training clip of each class; without classes, some from all over the data.
std::vector<std::int64_t> rowsToShow(const Dataset& dataset)
{
    constexpr std::int64_t Most = std::int64_t{Columns} * MostRows;
    const std::vector<std::int64_t> training = dataset.rowsOf(Split::Train);
    const std::int64_t count =
        std::min(Most, dataset.classes.empty() ? std::ssize(training) : std::ssize(dataset.classes));
    std::vector<std::int64_t> rows;
    for (int place = 0; place < count; ++place) {
        const auto found =
            dataset.classes.empty()
                ? training.begin() + (place * std::ssize(training) / count)
                : std::ranges::find(training, place, [&](std::int64_t row) { return dataset.entries[row].label; });
        if (found != training.end()) {
            rows.push_back(*found);
        }
    }
    return rows;
}

std::vector<InputPreview::Picture> drawPictures(const InputPreview::Request& request, const Job& job)
{
    const Dataset& dataset = *request.dataset;
    const AudioRecipe& recipe = request.recipe;
    const FeatureExtractor extract(recipe);
    std::vector<InputPreview::Picture> pictures;
    for (const std::int64_t row : rowsToShow(dataset)) {
        job.throwIfStopped();
        const Example example = dataset.read(
            row, {.sampleRate = recipe.sampleRate, .channel = request.channel, .seconds = recipe.maxSeconds()});
        if (const auto* sound = std::get_if<Waveform>(&example.input)) {
            const Features features = extract(sound->samples);
            pictures.push_back(
                {.label = toQString(dataset.classes.empty() ? dataset.textsOf(row).target
                                                            : dataset.classes[dataset.entries[row].label]),
                 .image = features.width == 1 ? drawWaveform(features) : drawBands(features)});
        }
    }
    return pictures;
}

} // namespace

InputPreview::InputPreview(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Clips as the model sees them"));
    setMinimumHeight(LeastRowHeight);
    setMaximumHeight(300);
}

void InputPreview::setRequest(const Request& request)
{
    if (std::exchange(m_request, request) == request) {
        return;
    }
    const auto show = [this](std::vector<Picture> pictures) {
        m_pictures = std::move(pictures);
        update();
    };
    if (request.dataset) {
        m_loader.run([request](const Job& job) { return drawPictures(request, job); }, show,
                     [show](const Error&) { show({}); });
    } else {
        m_loader.cancel();
        show({});
    }
}

void InputPreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setFont(theme::font(TextRole::Note));
    const int count = m_pictures.empty() ? Columns * MostRows : static_cast<int>(m_pictures.size());
    const int rows = count > Columns && height() >= MostRows * LeastRowHeight ? MostRows : 1;
    const int columns = std::min(Columns, (count + rows - 1) / rows);
    const QSize pitch((width() + Gap) / columns, (height() + Gap) / rows);
    for (int place = 0; place < std::min(count, rows * columns); ++place) {
        const QRect frame(QPoint(place % columns * pitch.width(), place / columns * pitch.height()),
                          pitch - QSize(Gap, Gap + CaptionHeight));
        QPainterPath outline;
        outline.addRoundedRect(frame, 4, 4);
        if (m_pictures.empty()) {
            painter.fillPath(outline, theme::color(ColorRole::Window));
            continue;
        }
        const Picture& picture = m_pictures[place];
        painter.setClipPath(outline);
        painter.drawImage(frame, picture.image);
        painter.setClipping(false);
        painter.setPen(theme::color(ColorRole::SecondaryText));
        painter.drawText(frame.translated(0, CaptionHeight), Qt::AlignBottom | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(picture.label, Qt::ElideRight, frame.width()));
    }
}

} // namespace headroom
