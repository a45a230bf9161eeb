#include "ui/pages/results/ReportPanel.h"

#include "runs/RunStory.h"
#include "ui/pages/results/ClassifierReport.h"
#include "ui/pages/results/OutputsCard.h"
#include "ui/pages/results/SegmenterReport.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/EmptyState.h"

#include <QStackedLayout>

#include <utility>

namespace headroom {
namespace {

/// For so long, the last report stays in view while the next is read.
constexpr int PatienceMilliseconds = 300;

} // namespace

ReportPanel::ReportPanel(Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_classifier(new ClassifierReport(draft))
    , m_segmenter(new SegmenterReport)
    , m_outputs(new OutputsCard)
    , m_message(new EmptyState)
    , m_stack(new QStackedLayout(this))
{
    m_message->setObjectName("reportMessage");
    auto* messageCard = new Card;
    messageCard->body()->addWidget(m_message);
    m_stack->addWidget(messageCard);
    m_stack->addWidget(m_classifier);
    m_stack->addWidget(m_segmenter);
    m_stack->addWidget(m_outputs);
    connect(&m_background, &Background::progressed, this, [this](const Progress& progress) {
        if (m_reading.hasExpired(PatienceMilliseconds)) {
            m_message->showProgress(tr("Reading the predictions"), progress);
            m_stack->setCurrentIndex(0);
        }
    });
}

void ReportPanel::clear()
{
    m_classifier->forgetRun();
    m_segmenter->forgetRun();
    m_background.cancel();
    m_message->showProgress(tr("Reading the predictions"), {});
    m_stack->setCurrentIndex(0);
}

template <typename Read, typename Show>
void ReportPanel::load(const QString& name, const StartEvent& run, Read read, const Show& show)
{
    const auto onRead = [this, name, run, show](auto report) {
        if (report) {
            show(std::move(*report));
            return;
        }
        if (run.evalExamples > 0) {
            m_message->showMessage("results", tr("%1 was not evaluated").arg(name),
                                   tr("It was saved between evaluations. It can be exported like any other."));
        } else {
            m_message->showMessage("results", tr("This run had no evaluation"),
                                   tr("All of its %1s went into training, so there are no scores. Its checkpoints "
                                      "can still be exported.")
                                       .arg(toQString(infoOf(run.task).noun)));
        }
        m_stack->setCurrentIndex(0);
    };
    m_reading.start();
    m_background.run(std::move(read), onRead, [this, name](const Error& error) {
        m_message->showMessage("error", tr("The predictions of %1 cannot be read").arg(name), toQString(error.what()),
                               ColorRole::Error);
        m_stack->setCurrentIndex(0);
    });
}

void ReportPanel::showCheckpoint(const Checkpoint& checkpoint, const StartEvent& run)
{
    const QString name = toQString(checkpointName(checkpoint.step));
    const TaskKind task = run.task;
    if (infoOf(task).classifies) {
        load(
            name, run, [checkpoint](const Job& job) { return readCheckpointReport(checkpoint, job); },
            [this, checkpoint, task](CheckpointReport report) {
                m_classifier->showReport(checkpoint, std::move(report), task);
                m_stack->setCurrentWidget(m_classifier);
            });
    } else if (infoOf(task).segments) {
        load(
            name, run, [checkpoint](const Job& job) { return readMaskReport(checkpoint, job); },
            [this, checkpoint](MaskReport report) {
                m_segmenter->showReport(checkpoint, std::move(report));
                m_stack->setCurrentWidget(m_segmenter);
            });
    } else {
        load(
            name, run, [checkpoint, task](const Job& job) { return readOutputReport(checkpoint, task, job); },
            [this, name](OutputReport report) {
                m_outputs->showReport(name, std::move(report));
                m_stack->setCurrentWidget(m_outputs);
            });
    }
}

} // namespace headroom
