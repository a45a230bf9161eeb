#pragma once

#include "core/Texts.h"

#include <QWidget>

#include <cstdint>
#include <vector>

namespace headroom {

/// Bars of one width from 0 on. The first is for texts of 1 to `width` tokens, and the last takes in all longer ones.
struct TokenBins {
    std::int64_t width = 1;
    std::vector<double> shares;

    std::int64_t end() const { return width * std::ssize(shares); }
};

/// They reach the limit unless every text is far shorter, and do not follow a few texts that are far longer.
TokenBins tokenBins(const TokenLengths& lengths);

/// How many tokens the texts on one side have, against the limit.
class TokenChart : public QWidget {
    Q_OBJECT

public:
    explicit TokenChart(QWidget* parent = nullptr);

    /// With `dropsLong`, an example that is over the limit is left out and not cut.
    void setLengths(const QString& title, const TokenLengths& lengths, bool dropsLong);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintBars(QPainter& painter, const QRect& plot, int limitAt) const;
    void paintTicks(QPainter& painter, const QRect& plot, int limitAt) const;

    TokenLengths m_lengths;
    TokenBins m_bins;
    QString m_title;
    QString m_loss;
    QString m_figures;
};

} // namespace headroom
