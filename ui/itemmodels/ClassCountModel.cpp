#include "ui/itemmodels/ClassCountModel.h"

#include "data/images/ImageData.h"
#include "ui/images/Pictures.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace headroom {

void ClassCountModel::setClasses(const std::vector<std::string>& names, const DataSummary& summary,
                                 const ImageData* images)
{
    beginResetModel();
    m_names = {tr("All classes")};
    for (const std::string& name : names) {
        m_names.append(QString::fromStdString(name));
    }
    m_counts = summary.classes;
    m_counts.insert(m_counts.begin(), summary.clips);
    const auto totals = m_counts | std::views::drop(1) | std::views::transform(totalOf);
    m_smallest = totals.empty() ? 0 : std::ranges::min(totals);
    m_largest = totals.empty() ? 0 : std::ranges::max(totals);
    setPixels(images);
    endResetModel();
}

void ClassCountModel::setPixels(const ImageData* images)
{
    m_colours.clear();
    m_pixelShares.clear();
    if (images == nullptr) {
        return;
    }
    m_colours = images->colours;
    for (std::size_t label = 0; label < m_colours.size(); ++label) {
        m_pixelShares.push_back(
            static_cast<double>(images->trainPixels.at(label) + images->validationPixels.at(label)));
    }
    const double all = std::max(1.0, std::reduce(m_pixelShares.begin(), m_pixelShares.end()));
    for (double& share : m_pixelShares) {
        share /= all;
    }
}

std::optional<int> ClassCountModel::labelAt(int row)
{
    return row > 0 ? std::optional(row - 1) : std::nullopt;
}

const SplitCounts& ClassCountModel::countsAt(int row) const
{
    return m_counts.at(row);
}

std::int64_t ClassCountModel::largestClass() const
{
    return m_largest;
}

QString ClassCountModel::balance() const
{
    if (m_names.size() < 3) {
        return m_names.size() == 2 ? tr("only one") : tr("none yet");
    }
    const double ratio = static_cast<double>(m_largest) / static_cast<double>(std::max<std::int64_t>(m_smallest, 1));
    return ratio < 1.5 ? tr("balanced") : tr("uneven, up to %1 to 1").arg(ratio, 0, 'f', ratio < 10 ? 1 : 0);
}

int ClassCountModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_names.size());
}

QVariant ClassCountModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const QString& name = m_names.at(index.row());
    const auto [train, validation, unused] = countsAt(index.row());
    QString counts = tr("%L1 to train on, %L2 held out").arg(train).arg(validation) +
                     (unused > 0 ? tr(", %L1 not used").arg(unused) : QString());
    const int label = labelAt(index.row()).value_or(-1);
    const bool hasPixels = label >= 0 && label < std::ssize(m_pixelShares);
    if (hasPixels) {
        counts = tr("%1 of the pixels; of its images, %2").arg(formatShare(m_pixelShares[label]), counts);
    }
    switch (role) {
    case Qt::DecorationRole:
        return hasPixels ? QVariant(toQColor(m_colours[label])) : QVariant();
    case PixelShareRole:
        return hasPixels ? QVariant(m_pixelShares[label]) : QVariant();
    case Qt::DisplayRole:
        return name;
    case Qt::ToolTipRole:
        return plainToolTip(name + ": " + counts);
    case Qt::AccessibleDescriptionRole:
        return counts;
    default:
        return {};
    }
}

} // namespace headroom
