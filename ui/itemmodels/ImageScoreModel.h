#pragma once

#include "metrics/MaskFile.h"

#include <QAbstractTableModel>

#include <vector>

namespace headroom {

/// Validation images, each with its own mean IoU.
class ImageScoreModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setImages(std::vector<ScoredImage> images);
    const std::vector<ScoredImage>& images() const { return m_images; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

private:
    std::vector<ScoredImage> m_images;
};

} // namespace headroom
