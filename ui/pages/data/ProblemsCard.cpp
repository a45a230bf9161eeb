#include "ui/pages/data/ProblemsCard.h"

#include "core/Units.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/NoticeList.h"
#include "ui/pages/data/ProblemWords.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/ProgressBar.h"

#include <QGridLayout>
#include <QScrollBar>

#include <algorithm>

namespace headroom {
namespace {

QString reassurance(const TaskInfo& task, bool streamed, bool heard)
{
    const QString target = targetTitle(task.kind).toLower();
    if (task.segments) {
        return heard && !streamed ? ProblemsCard::tr("Every image opens, and has a mask that fits it.")
                                  : ProblemsCard::tr("Every image has a mask that fits it.");
    }
    if (task.reads()) {
        return ProblemsCard::tr("Every row can be read, and every %1 has a %2.")
            .arg(inputTitle(task.kind).toLower(), target);
    }
    if (streamed) {
        return ProblemsCard::tr("Every clip has a %1. Sound that is streamed is not checked.").arg(target);
    }
    return heard ? ProblemsCard::tr("Every clip opens and has a %1, and none is silent or distorted.").arg(target)
                 : ProblemsCard::tr("Every file opens, and every clip has a %1.").arg(target);
}

} // namespace

ProblemsCard::ProblemsCard(const Draft& draft, QWidget* parent)
    : Card(tr("Problems"), parent)
    , m_draft(draft)
    , m_watch(draft)
    , m_list(new NoticeList(NoticeList::Form::Summaries))
    , m_reassurance(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_allClear(makeAllClear())
    , m_checkNote(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_checkBar(new ProgressBar)
    , m_checkButton(makeLinkButton({}))
    , m_checkRow(makeCheckRow())
{
    setObjectName("problems");
    m_list->setObjectName("problemList");
    m_list->setAccessibleName(tr("Problems"));
    m_list->setMinimumHeight(76);
    m_list->setLayoutMode(QListView::SinglePass);
    body()->setContentsMargins(7, 0, 7, 8);
    body()->setSpacing(4);
    body()->addWidget(m_list, 1);
    body()->addWidget(m_allClear, 1);
    body()->addWidget(m_checkRow);

    connect(m_list->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!chosen.isEmpty() && groupAt(chosen.first().top())->kind != m_chosenKind) {
                    m_chosenKind = groupAt(chosen.first().top())->kind;
                    Q_EMIT problemChosen(groupAt(chosen.first().top()));
                }
            });
    connect(&m_watch, &ProblemWatch::groupsChanged, this, &ProblemsCard::showGroups);
    connect(&m_watch, &ProblemWatch::checkChanged, this, &ProblemsCard::showCheck);
    connect(&m_watch, &ProblemWatch::checkProgress, this, [this](const Progress& progress) {
        m_checkNote->setText(describeProgress(progress));
        m_checkBar->setProgress(progress.done, progress.total);
    });
    showGroups();
}

QWidget* ProblemsCard::makeAllClear()
{
    m_reassurance->setObjectName("allClear");
    m_reassurance->setAlignment(Qt::AlignCenter);
    auto* allClear = new QWidget;
    auto* column = new QVBoxLayout(allClear);
    column->setContentsMargins(24, 0, 24, 0);
    column->setSpacing(4);
    column->addStretch(2);
    column->addWidget(new IconLabel(theme::icon(Severity::Good), 20), 0, Qt::AlignHCenter);
    column->addWidget(m_reassurance);
    column->addStretch(3);
    return allClear;
}

QWidget* ProblemsCard::makeCheckRow()
{
    m_checkNote->setObjectName("checkNote");
    m_checkNote->setFont(theme::tabular(m_checkNote->font()));
    m_checkButton->setObjectName("checkSounds");
    connect(m_checkButton, &QPushButton::clicked, this, [this] {
        if (m_watch.check() == ProblemWatch::Check::Running) {
            m_watch.stopCheck();
        } else {
            m_watch.resumeCheck();
        }
    });
    auto* row = new QWidget;
    auto* grid = new QGridLayout(row);
    grid->setContentsMargins(8, 0, 8, 4);
    grid->setVerticalSpacing(2);
    grid->addWidget(m_checkNote, 0, 0);
    grid->addWidget(m_checkButton, 0, 1);
    grid->addWidget(m_checkBar, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    return row;
}

void ProblemsCard::showGroups()
{
    m_groups = m_watch.groups();
    std::vector<Notice> summaries;
    int chosen = -1;
    for (int row = 0; m_groups && row < std::ssize(*m_groups); ++row) {
        const ProblemGroup& group = m_groups->at(row);
        summaries.push_back(group.items.front());
        summaries.back().title = problemTitle(group).toStdString();
        chosen = group.kind == m_chosenKind ? row : chosen;
    }
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->setNotices(std::move(summaries));
    showCheck();
    m_list->doItemsLayout();
    m_list->verticalScrollBar()->setValue(scrolled);

    if (chosen >= 0) {
        m_list->selectionModel()->setCurrentIndex(m_list->model()->index(chosen, 0),
                                                  QItemSelectionModel::ClearAndSelect);
        Q_EMIT choiceChanged(groupAt(chosen));
    } else if (!std::exchange(m_chosenKind, {}).empty()) {
        Q_EMIT choiceChanged(nullptr);
    }
}

void ProblemsCard::showCheck()
{
    using enum ProblemWatch::Check;
    const ProblemWatch::Check check = m_watch.check();
    const bool allClear = m_groups && m_groups->empty();
    m_list->setVisible(!allClear);
    m_allClear->setVisible(allClear);
    const TaskInfo& task = infoOf(m_draft.dataset() ? m_draft.dataset()->task : TaskKind::AudioClassification);
    m_reassurance->setText(reassurance(task, m_draft.summary().streamed, check == Done));
    m_checkRow->setVisible(m_groups && check != Done && !task.reads());
    m_checkBar->setVisible(check == Running);
    m_checkButton->setText(check == Running ? tr("Stop") : tr("Go on"));
    const QString checked = task.segments ? tr("the images") : tr("the sound");
    m_checkButton->setAccessibleName(
        (check == Running ? tr("Stop checking %1") : tr("Go on checking %1")).arg(checked));
    if (check == Stopped) {
        const QString unfinished = task.segments ? tr("Not all images are checked") : tr("Not all sound is checked");
        m_checkNote->setText(m_watch.checkError().isEmpty() ? unfinished : m_watch.checkError());
    } else if (check == Done || !m_groups) {
        m_checkNote->setText(task.segments ? tr("Looking") : tr("Listening"));
        m_checkBar->setProgress(0, 0);
    }

    const auto blocks = [](const ProblemGroup& group) { return group.items.front().severity == Severity::Error; };
    if (!m_groups) {
        setSubtitle(tr("still to be checked"));
    } else if (const auto blocking = std::ranges::count_if(*m_groups, blocks); blocking > 0) {
        setSubtitle(toQString(countOf(blocking, "blocks a run", "block a run")));
    } else if (allClear) {
        setSubtitle(check == Done || task.reads() ? tr("none found") : tr("none so far"));
    } else {
        setSubtitle(tr("none blocks a run"));
    }
}

std::shared_ptr<const ProblemGroup> ProblemsCard::groupAt(int row) const
{
    return {m_groups, &m_groups->at(row)};
}

void ProblemsCard::clearChoice()
{
    m_chosenKind.clear();
    m_list->clearSelection();
}

} // namespace headroom
