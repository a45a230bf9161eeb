#pragma once

#include "data/Dataset.h"
#include "ui/state/Background.h"

#include <QCache>

#include <cstdint>
#include <memory>
#include <vector>

namespace headroom {

/// How an example's texts begin, each on one line.
struct Excerpt {
    QString input;
    QString target;
    std::int64_t characters = 0; ///< of both, in full
};

Excerpt excerptOf(const Texts& texts);
/// Code points.
std::int64_t characterCount(std::string_view text);
std::int64_t characterCount(const Texts& texts);

/// The excerpts of the rows that a view paints. They are read off the window's thread, and the latest are kept.
class Excerpts : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// An example's last excerpt stands in until it has been read again, so that an edit does not blank the rows. Null
    /// forgets them all.
    void setDataset(std::shared_ptr<const Dataset> dataset);
    /// Blank until it has been read; ready() then follows.
    Excerpt of(std::int64_t entry);

Q_SIGNALS:
    void ready();

private:
    struct Kept {
        Excerpt excerpt;
        int generation = 0;
    };

    QString keyOf(std::int64_t entry) const;
    void readWanted();

    std::shared_ptr<const Dataset> m_dataset;
    int m_generation = 0;
    QCache<QString, Kept> m_kept{2000};
    std::vector<std::int64_t> m_wanted;
    Background m_reader;
};

} // namespace headroom
