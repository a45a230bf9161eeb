#include "ui/pages/tryit/TrialDetail.h"

#include "core/Units.h"
#include "ui/pages/data/TransportBar.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/pages/tryit/SegmentView.h"
#include "ui/pages/tryit/SoundView.h"
#include "ui/pages/tryit/TrialModel.h"
#include "ui/state/Strings.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/Labels.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QShortcut>

namespace headroom {
namespace {

constexpr int TableWidth = 248;

QPlainTextEdit* makeTextPane(const char* objectName, const QString& name)
{
    auto* pane = new QPlainTextEdit;
    pane->setObjectName(objectName);
    pane->setAccessibleName(name);
    pane->setReadOnly(true);
    pane->setTabChangesFocus(true);
    pane->document()->setDocumentMargin(10);
    return pane;
}

} // namespace

TrialDetail::TrialDetail(std::unique_ptr<AudioOutput> output, QWidget* parent)
    : Card({}, parent)
    , m_sound(new SoundView(std::move(output)))
    , m_segments(new SegmentView)
    , m_input(makeTextPane("tryInput", tr("Input")))
    , m_message(new EmptyState)
    , m_stack(new QStackedWidget)
    , m_findings(new FindingModel(this))
    , m_table(new ScoreTable(m_findings, 1, 24))
    , m_output(makeTextPane("tryOutput", tr("Output")))
    , m_divider(makeDivider())
{
    setObjectName("tryDetail");
    m_table->setObjectName("tryFindings");
    m_table->setAccessibleName(tr("What the model found"));
    m_table->setFixedWidth(TableWidth);
    m_table->horizontalHeader()->setResizeContentsPrecision(0);
    m_output->setPlaceholderText(tr("The model wrote nothing."));
    for (QWidget* view : std::initializer_list<QWidget*>{m_sound, m_segments, m_input, m_message}) {
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        m_stack->addWidget(view);
    }

    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 8);
    row->setSpacing(8);
    row->addWidget(m_stack, 3);
    row->addWidget(m_table);
    row->addWidget(m_output, 2);
    m_output->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_output->setMinimumWidth(TableWidth);
    body()->setContentsMargins({});
    body()->setSpacing(0);
    body()->addLayout(row, 1);
    body()->addWidget(m_divider);
    body()->addWidget(m_sound->transport());

    connect(m_sound->transport(), &TransportBar::stepRequested, this, &TrialDetail::stepRequested);
    connect(m_segments, &SegmentView::failed, this,
            [this](const QString& message) { showFailure(tr("This image cannot be shown"), message); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (const Detection* detection = m_findings->detectionAt(chosen.isEmpty() ? -1 : chosen[0].top())) {
                    m_sound->focusOn(*detection);
                }
            });
    new QShortcut(Qt::Key_Space, m_table, this, &TrialDetail::togglePlayback, Qt::WidgetShortcut);
}

void TrialDetail::showResult(const TrialResult& result, TaskKind task, const TrialSetup& setup)
{
    const Prediction& prediction = result.prediction;
    const TaskInfo& info = infoOf(task);
    if (info.hears) {
        m_sound->showFile(prediction.input, setup.channel);
        m_sound->setDetections(result.found);
        present(m_sound);
    } else if (info.segments) {
        m_segments->showPrediction(prediction, setup.classes);
        present(m_segments);
    } else {
        m_input->setPlainText(toQString(prediction.input));
        present(m_input);
    }
    m_findings->setResult(result);
    m_table->setBarColumn(result.found ? -1 : 1);
    m_table->setVisible(info.classifies);
    m_output->setPlainText(toQString(prediction.text.value_or("")));
    m_output->setVisible(info.writes());

    QString note = prediction.hitLimit ? tr("The output was cut off at its limit") : QString();
    if (result.found) {
        note = result.wasRead() ? toQString(formatDuration(result.found->seconds)) : toQString(prediction.error);
    }
    setSubtitle(note);
}

void TrialDetail::showFailure(const QString& title, const QString& reason)
{
    clear();
    m_message->showMessage("warning", title, reason, ColorRole::Warning);
    m_table->hide();
    m_output->hide();
    present(m_message);
}

void TrialDetail::clearFindings()
{
    m_sound->setDetections(nullptr);
    m_segments->clear();
    m_findings->setResult({});
    m_output->clear();
    setSubtitle({});
    setSteps(false, false);
}

void TrialDetail::clear()
{
    clearFindings();
    m_sound->clear();
    m_input->clear();
}

void TrialDetail::setSteps(bool back, bool forward)
{
    m_sound->transport()->setSteps(back, forward);
}

void TrialDetail::togglePlayback()
{
    m_sound->togglePlayback();
}

void TrialDetail::present(QWidget* view)
{
    m_stack->setCurrentWidget(view);
    m_divider->setVisible(view == m_sound);
    m_sound->transport()->setVisible(view == m_sound);
}

} // namespace headroom
