#pragma once

#include "ui/state/DataSummary.h"

#include <QAbstractListModel>

#include <cstdint>
#include <optional>
#include <vector>

namespace headroom {

/// "All classes", then each class of a data set, with its examples in each split, and any masks' pixels.
class ClassCountModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    /// Only for a class of images, which also has its colour as its decoration: its share of the pixels that count.
    static constexpr int PixelShareRole = Qt::UserRole;

    /// `images` is null for other data.
    void setClasses(const std::vector<std::string>& names, const DataSummary& summary,
                    const ImageData* images = nullptr);

    /// Nothing for "All classes".
    static std::optional<int> labelAt(int row);
    const SplitCounts& countsAt(int row) const;
    std::int64_t largestClass() const;
    /// "balanced", or how many times the smallest class the largest is.
    QString balance() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;

private:
    void setPixels(const ImageData* images);

    QStringList m_names;
    std::vector<SplitCounts> m_counts;
    std::vector<Rgb> m_colours;
    std::vector<double> m_pixelShares;
    std::int64_t m_smallest = 0;
    std::int64_t m_largest = 0;
};

} // namespace headroom
