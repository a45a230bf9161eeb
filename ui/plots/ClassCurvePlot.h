#pragma once

#include "metrics/ClassCurve.h"
#include "ui/plots/ThemedPlot.h"

#include <cstdint>
#include <span>

namespace headroom {

/// One class's ROC or precision-recall curve, before faint ones of the others.
class ClassCurvePlot : public ThemedPlot {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Roc, PrecisionRecall };

    explicit ClassCurvePlot(Kind kind, QWidget* parent = nullptr);

    /// Of many others, only the weakest are drawn. `chosen` may be no class.
    void showCurves(std::span<const ClassCurve> curves, int chosen);

protected:
    void applyTheme() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QCPCurve* addCurve(const QString& name);
    void trace(QCPCurve& line, const ClassCurve& curve) const;

    Kind m_kind;
    QCPCurve* m_chance;
    QCPCurve* m_others;
    QCPCurve* m_chosen;
};

} // namespace headroom
