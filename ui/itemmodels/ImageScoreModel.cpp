#include "ui/itemmodels/ImageScoreModel.h"

#include "metrics/Metric.h"
#include "ui/state/Strings.h"

#include <utility>

namespace headroom {

void ImageScoreModel::setImages(std::vector<ScoredImage> images)
{
    beginResetModel();
    m_images = std::move(images);
    endResetModel();
}

int ImageScoreModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_images.size());
}

int ImageScoreModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 2;
}

QVariant ImageScoreModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const ScoredImage& image = m_images.at(index.row());
    if (role == Qt::ToolTipRole) {
        return plainToolTip(toQString(image.id));
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (index.column() == 0) {
        return toQString(image.id).section(u'/', -1);
    }
    return toQString(image.meanIou ? formatScore("mean_iou", image.meanIou) : "–");
}

QVariant ImageScoreModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const QStringList headings{tr("Image"), tr("Mean IoU")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headings.value(section) : QVariant();
}

} // namespace headroom
