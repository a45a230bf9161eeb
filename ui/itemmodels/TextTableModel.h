#pragma once

#include "ui/theme/Theme.h"

#include <QAbstractTableModel>

#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// A small table of plain text, set whole.
class TextTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Content {
        std::vector<std::string> headings;
        std::vector<std::vector<std::string>> rows;
        std::optional<std::size_t> marked; ///< a row in bold
        std::vector<ColorRole> keys;       ///< a dot before each row, if given

        bool operator==(const Content&) const = default;
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Leaves the views alone if nothing differs.
    void setContent(Content content);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Content m_content;
};

} // namespace headroom
