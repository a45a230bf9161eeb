#pragma once

#include <QTableWidget>

namespace headroom {

struct DataSummary;
struct Dataset;

/// A few examples from across a data set, as its layout reads them.
class LayoutPreview : public QTableWidget {
    Q_OBJECT

public:
    explicit LayoutPreview(QWidget* parent = nullptr);

    void setDataset(const Dataset& dataset, const DataSummary& summary);
};

} // namespace headroom
