#pragma once

#include <qcustomplot.h>

#include <vector>

namespace headroom {

/// A graph that is filled down to the axis, each value holding since the point before it. On screen it is drawn in
/// columns, and only where it shows: filling a jagged polygon for each layer of a stack costs many times as much.
class StackedArea : public QCPGraph {
public:
    /// The axes' plot owns it.
    StackedArea(QCPAxis* runAxis, QCPAxis* heightAxis);

    /// The next one down the stack, which is drawn later.
    void setCover(const StackedArea* cover) { m_cover = cover; }

protected:
    void draw(QCPPainter* painter) override;

private:
    /// The highest row that it reaches in each column of `area`; the one below `area` where it has none.
    std::vector<int> topsIn(const QRect& area) const;

    const StackedArea* m_cover = nullptr;
};

} // namespace headroom
