#include "ui/pages/results/SegmenterReport.h"

#include "runs/RunStory.h"
#include "ui/pages/results/ClassScoreCard.h"
#include "ui/pages/results/ConfusionCards.h"
#include "ui/pages/results/ImagesCard.h"
#include "ui/state/Strings.h"
#include "ui/widgets/SegmentedControl.h"

#include <QAbstractButton>
#include <QStackedLayout>

#include <utility>

namespace headroom {

SegmenterReport::SegmenterReport(QWidget* parent)
    : QWidget(parent)
    , m_images(new ImagesCard)
    , m_classes(new ClassScoreCard("classIous"))
    , m_confusion(new ConfusionCards(Qt::Horizontal))
{
    auto* tabs = new SegmentedControl({tr("Images"), tr("Classes"), tr("Confusion")});
    tabs->setAccessibleName(tr("What the report shows"));
    for (int tab = 0; const char* name : {"showImages", "showClasses", "showConfusion"}) {
        tabs->button(tab++)->setObjectName(name);
    }
    auto* stack = new QStackedLayout;
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addWidget(tabs);
    column->addLayout(stack, 1);
    stack->addWidget(m_images);
    stack->addWidget(m_classes);
    stack->addWidget(m_confusion);
    connect(tabs, &SegmentedControl::currentChanged, stack, &QStackedLayout::setCurrentIndex);
}

void SegmenterReport::showReport(const Checkpoint& checkpoint, MaskReport report)
{
    const QString name = toQString(checkpointName(checkpoint.step));
    const auto pixels = std::make_shared<const CheckpointReport>(reportOn(report.matrix, report.classes));
    m_classes->showReport(name, pixels, TaskKind::ImageSegmentation);
    m_confusion->showReport(pixels, TaskKind::ImageSegmentation);
    m_images->showReport(name, runOf(checkpoint), std::make_shared<const MaskReport>(std::move(report)));
}

void SegmenterReport::forgetRun()
{
    m_images->forgetRun();
}

} // namespace headroom
