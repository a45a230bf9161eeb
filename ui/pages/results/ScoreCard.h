#pragma once

#include "core/TaskKind.h"
#include "runs/RunFolder.h"
#include "ui/widgets/Card.h"

#include <map>
#include <string_view>

class QGridLayout;

namespace headroom {

class KeyFigure;

/// The scores of one checkpoint. With several labels an example, mAP stands in accuracy's place.
class ScoreCard : public Card {
    Q_OBJECT

public:
    explicit ScoreCard(QWidget* parent = nullptr);

    void showCheckpoint(const Checkpoint& checkpoint, TaskKind task);

private:
    QGridLayout* m_grid;
    std::map<std::string_view, KeyFigure*> m_figures; ///< each is named after its metric
};

} // namespace headroom
