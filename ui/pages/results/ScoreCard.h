#pragma once

#include "core/TaskKind.h"
#include "runs/RunFolder.h"
#include "ui/state/Background.h"
#include "ui/widgets/Card.h"

#include <map>
#include <string_view>

class QGridLayout;

namespace headroom {

class KeyFigure;

/// The scores of one checkpoint, each over its 95% interval. With several labels an example, mAP stands in accuracy's
/// place.
class ScoreCard : public Card {
    Q_OBJECT

public:
    explicit ScoreCard(QWidget* parent = nullptr);

    void showCheckpoint(const Checkpoint& checkpoint, TaskKind task);
    void forgetRun() { m_shown.clear(); }

private:
    void loadIntervals(const Checkpoint& checkpoint, TaskKind task);

    QGridLayout* m_grid;
    std::map<std::string_view, KeyFigure*> m_figures; ///< each is named after its metric
    std::filesystem::path m_shown;
    Background m_background;
};

} // namespace headroom
