#pragma once

#include "data/Dataset.h"

#include <QCache>
#include <QImage>
#include <QObject>
#include <QPixmap>
#include <QSet>
#include <QThreadPool>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <stop_token>

namespace headroom {

/// Small spectrograms of a data set's clips, or its images under their masks, made off the window's thread when they
/// are first asked for. Each is cached at one size apart from its pixels, so resizing the window reads no file again.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    struct Picture {
        QPixmap pixmap; ///< null while it is being made, and for an unreadable clip
        bool unreadable = false;
    };

    /// Each of the two caches gets half of `byteLimit`.
    explicit Thumbnails(QObject* parent = nullptr, qsizetype byteLimit = qsizetype{48} << 20);
    ~Thumbnails() override;

    /// What is cached stays if it would be drawn the same. Null for none.
    void setSource(std::shared_ptr<const Dataset> dataset, std::optional<int> channel);

    /// Never waits: a picture that is not there yet is queued, and ready() follows. `size` is in device pixels.
    Picture picture(std::int64_t entry, QSize size);
    /// For when the view has moved on. What is still in view will be asked for again.
    void dropQueue();

    qsizetype cachedBytes() const;

Q_SIGNALS:
    void ready();

private:
    QString keyOf(std::int64_t entry) const;
    void startWork();
    void store(int generation, const QString& key, const QImage& original);

    std::shared_ptr<const Dataset> m_dataset;
    std::optional<int> m_channel;
    int m_generation = 0;                ///< of the caches; work begun in an earlier one is dropped
    std::stop_source m_stop;             ///< for that work, which may be waiting for a server
    QCache<QString, QImage> m_originals; ///< a null image for an unreadable clip
    QCache<QString, QPixmap> m_pixels;
    std::deque<std::int64_t> m_queue;
    QSet<QString> m_inWork;
    QThreadPool m_pool; ///< last, so that it finishes before the rest goes
};

} // namespace headroom
