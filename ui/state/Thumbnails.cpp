#include "ui/state/Thumbnails.h"

#include "data/ThreadStop.h"
#include "data/images/ImageData.h"
#include "image/Resize.h"
#include "ui/plots/Magma.h"
#include "ui/state/Clip.h"
#include "ui/state/ShownImage.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr int Workers = 2;
constexpr int Columns = 192;
constexpr int Rows = 128;
constexpr double LongestSeconds = 10;
constexpr int LongestSide = 256;

/// A server that cannot be reached counts as unreadable here; the clip's own card gives the reason.
Example exampleOf(const Dataset& dataset, std::int64_t entry, std::optional<int> channel)
{
    try {
        return dataset.read(entry, {.channel = channel, .seconds = LongestSeconds});
    } catch (const std::exception& error) {
        return {.input = Unreadable{error.what()}};
    }
}

QImage levelsOf(const Dataset& dataset, std::int64_t entry, std::optional<int> channel)
{
    const Example example = exampleOf(dataset, entry, channel);
    const auto* sound = std::get_if<Waveform>(&example.input);
    if (sound == nullptr) {
        return {};
    }
    const Spectrogram levels = spectrogram(*sound, {.endSeconds = sound->seconds(),
                                                    .maxFrequency = usualMaxFrequency(sound->sampleRate),
                                                    .columns = Columns,
                                                    .rows = Rows});
    const float black = std::max(levels.peak() - SpectrogramDepth, Spectrogram::Silence);

    QImage image(Columns, Rows, QImage::Format_Indexed8);
    image.setColorTable(magma());
    for (int row = 0; row < Rows; ++row) {
        uchar* line = image.scanLine(Rows - 1 - row);
        for (int column = 0; column < Columns; ++column) {
            const float share = (levels.level(column, row) - black) / SpectrogramDepth;
            line[column] = share > 0 ? static_cast<uchar>(255 * std::min(share, 1.0F)) : 0;
        }
    }
    return image;
}

/// Null if it cannot be read.
QImage overlayOf(const Dataset& dataset, std::int64_t entry)
{
    try {
        const ShownImage shown = shownImage(dataset, entry, fittedWithin(dataset.entries.at(entry).image, LongestSide));
        return overlaid(shown.picture, shown.mask, dataset.images->colours, {.opacity = 0.4})
            .convertToFormat(QImage::Format_RGB888);
    } catch (const std::exception&) {
        return {};
    }
}

bool drawsTheSame(const Dataset& one, const Dataset& other)
{
    if (!one.images || !other.images) {
        return one.root == other.root && one.images == other.images;
    }
    return one.root == other.root && one.roles.input == other.roles.input && one.roles.label == other.roles.label &&
           one.images->labelOfValue == other.images->labelOfValue && one.images->colours == other.images->colours;
}

/// In the proportions of `size`, from its middle.
QImage cropped(const QImage& image, QSize size)
{
    QRect kept({}, size.scaled(image.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    kept.moveCenter(image.rect().center());
    return image.copy(kept & image.rect());
}

} // namespace

Thumbnails::Thumbnails(QObject* parent, qsizetype byteLimit)
    : QObject(parent)
    , m_originals(byteLimit / 2)
    , m_pixels(byteLimit / 2)
{
    m_pool.setMaxThreadCount(Workers);
}

Thumbnails::~Thumbnails()
{
    m_stop.request_stop();
}

void Thumbnails::setSource(std::shared_ptr<const Dataset> dataset, std::optional<int> channel)
{
    if (!dataset || !m_dataset || !drawsTheSame(*dataset, *m_dataset) || channel != m_channel) {
        ++m_generation;
        std::exchange(m_stop, {}).request_stop();
        m_originals.clear();
        m_pixels.clear();
        m_inWork.clear();
    }
    dropQueue();
    m_dataset = std::move(dataset);
    m_channel = channel;
}

Thumbnails::Picture Thumbnails::picture(std::int64_t entry, QSize size)
{
    const QString key = keyOf(entry);
    if (const QPixmap* pixmap = m_pixels.object(key); pixmap != nullptr && pixmap->size() == size) {
        return {.pixmap = *pixmap};
    }
    const QImage* original = m_originals.object(key);
    if (original == nullptr) {
        if (!m_inWork.contains(key) && std::ranges::find(m_queue, entry) == m_queue.end()) {
            m_queue.push_back(entry);
            startWork();
        }
        return {};
    }
    if (original->isNull()) {
        return {.unreadable = true};
    }
    const QImage shown = m_dataset->images ? cropped(*original, size) : *original;
    const QPixmap pixmap = QPixmap::fromImage(shown.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    m_pixels.insert(key, new QPixmap(pixmap), qsizetype{4} * size.width() * size.height());
    return {.pixmap = pixmap};
}

void Thumbnails::dropQueue()
{
    m_queue.clear();
}

qsizetype Thumbnails::cachedBytes() const
{
    return m_originals.totalCost() + m_pixels.totalCost();
}

QString Thumbnails::keyOf(std::int64_t entry) const
{
    return QString::fromStdString(m_dataset->entries.at(entry).id);
}

void Thumbnails::startWork()
{
    while (!m_queue.empty() && m_inWork.size() < Workers) {
        const std::int64_t entry = m_queue.front();
        m_queue.pop_front();
        const QString key = keyOf(entry);
        m_inWork.insert(key);
        m_pool.start([this, dataset = m_dataset, channel = m_channel, generation = m_generation,
                      token = m_stop.get_token(), entry, key] {
            const ThreadStop stoppable(token);
            const QImage original = dataset->images ? overlayOf(*dataset, entry) : levelsOf(*dataset, entry, channel);
            QMetaObject::invokeMethod(
                this, [this, generation, key, original] { store(generation, key, original); }, Qt::QueuedConnection);
        });
    }
}

void Thumbnails::store(int generation, const QString& key, const QImage& original)
{
    if (generation != m_generation) {
        return;
    }
    m_inWork.remove(key);
    m_originals.insert(key, new QImage(original), std::max(original.sizeInBytes(), qsizetype{Columns} * Rows));
    startWork();
    Q_EMIT ready();
}

} // namespace headroom
