#include "ui/itemmodels/TextTableModel.h"

#include "ui/state/Strings.h"

namespace headroom {

void TextTableModel::setContent(Content content)
{
    if (content != m_content) {
        beginResetModel();
        m_content = std::move(content);
        endResetModel();
    }
}

int TextTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_content.rows.size());
}

int TextTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_content.headings.size());
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const
{
    constexpr qsizetype LongestText = 400;
    const auto row = static_cast<std::size_t>(index.row());
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        const QString text = toQString(m_content.rows.at(row).at(index.column())).left(LongestText);
        return role == Qt::DisplayRole ? text : plainToolTip(text);
    }
    if (role == Qt::FontRole) {
        QFont font = theme::tabular(theme::font(TextRole::Body));
        font.setWeight(row == m_content.marked ? QFont::DemiBold : QFont::Normal);
        return font;
    }
    if (role == Qt::DecorationRole && index.column() == 0 && row < m_content.keys.size()) {
        return theme::icon("dot", m_content.keys[row]);
    }
    return {};
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool isHeading = orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount();
    return isHeading ? QVariant(toQString(m_content.headings.at(section))) : QVariant();
}

} // namespace headroom
