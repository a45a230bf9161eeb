#include "ui/state/ProblemWatch.h"

#include "data/SoundChecks.h"
#include "data/images/ImageChecks.h"
#include "ui/state/Bulky.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <mutex>

namespace headroom {
namespace {

/// The first few hundred. A recording is decoded from its start, so its windows are not parted.
std::vector<Entry> batchOf(std::span<const Entry* const> entries)
{
    constexpr std::size_t Batch = 500;
    std::vector<Entry> batch;
    for (const Entry* entry : entries) {
        if (batch.size() >= Batch && (entry->portion != Portion::Window || entry->file() != batch.back().file())) {
            break;
        }
        batch.push_back(*entry);
    }
    return batch;
}

} // namespace

/// What the clips that have been listened to showed, or the images looked at. One thread checks, and any may read.
class ProblemWatch::Findings {
public:
    std::vector<Problem> problems() const
    {
        const std::scoped_lock lock(*m_mutex);
        return m_problems;
    }

    /// In batches, so that a stop loses little.
    void check(const Dataset& dataset, const Job& job)
    {
        const std::vector<const Entry*> unheard = unheardOf(dataset);
        Dataset part{.root = dataset.root,
                     .classes = dataset.classes,
                     .reader = dataset.reader,
                     .multiLabel = dataset.multiLabel,
                     .backgroundLabel = dataset.backgroundLabel,
                     .task = dataset.task,
                     .images = dataset.images};
        const auto checkPart = dataset.images ? checkImages : checkSounds;
        for (std::size_t first = 0; first < unheard.size(); first += part.entries.size()) {
            part.entries = batchOf(std::span(unheard).subspan(first));
            const auto report = [&](const Progress& progress) {
                const std::int64_t done =
                    progress.done * std::ssize(part.entries) / std::max<std::int64_t>(progress.total, 1);
                job.report({.activity = dataset.images ? "Looking" : "Listening",
                            .done = static_cast<std::int64_t>(first) + done,
                            .total = std::ssize(unheard)});
            };
            job.throwIfStopped();
            report({});
            add(part.entries, checkPart(part, {.stop = job.stop, .onProgress = report}));
        }
    }

private:
    static std::size_t keyOf(const Entry& entry) { return std::hash<std::string>{}(entry.id); }

    std::vector<const Entry*> unheardOf(const Dataset& dataset)
    {
        std::ranges::sort(m_heard);
        std::vector<const Entry*> unheard;
        for (const Entry& entry : dataset.entries) {
            if (!entry.estimated && !std::ranges::binary_search(m_heard, keyOf(entry))) {
                unheard.push_back(&entry);
            }
        }
        std::ranges::stable_sort(unheard, {}, &Entry::source);
        return unheard;
    }

    void add(const std::vector<Entry>& heard, std::vector<Problem> found)
    {
        std::ranges::transform(heard, std::back_inserter(m_heard), keyOf);
        const std::scoped_lock lock(*m_mutex);
        std::ranges::move(found, std::back_inserter(m_problems));
    }

    std::vector<std::size_t> m_heard;
    std::unique_ptr<std::mutex> m_mutex = std::make_unique<std::mutex>(); ///< for m_problems
    std::vector<Problem> m_problems;
};

ProblemWatch::ProblemWatch(const Draft& draft, QObject* parent)
    : QObject(parent)
    , m_draft(draft)
{
    connect(&draft, &Draft::dataChanged, this, &ProblemWatch::followDraft);
    connect(&m_checker, &Background::progressed, this, [this](const Progress& progress) {
        setCheck(Check::Running);
        Q_EMIT checkProgress(progress);
    });
    followDraft();
}

void ProblemWatch::stopCheck()
{
    m_checker.cancel();
    setCheck(Check::Stopped);
    regroup();
}

void ProblemWatch::resumeCheck()
{
    setCheck(Check::Running);
    startCheck();
}

void ProblemWatch::followDraft()
{
    const std::shared_ptr<const Dataset> before = std::exchange(m_dataset, m_draft.dataset());
    m_checker.cancel();
    if (!m_dataset) {
        m_grouper.cancel();
        m_findings.reset();
        m_groups.reset();
        setCheck(Check::Running);
        Q_EMIT groupsChanged();
        return;
    }
    if (!before || before->root != m_dataset->root) {
        m_findings = shareBulky(Findings());
    }
    if (m_dataset != before) {
        regroup();
    }
    if (m_check != Check::Stopped && m_draft.dataState() != Draft::DataState::Loading) {
        startCheck();
    }
}

void ProblemWatch::regroup()
{
    if (!m_dataset) {
        return;
    }
    m_grouper.run([dataset = m_dataset, findings = m_findings](
                      const Job& job) { return shareBulky(groupProblems(dataset, findings->problems(), job)); },
                  [this](std::shared_ptr<const ProblemGroups> groups) {
                      m_groups = std::move(groups);
                      Q_EMIT groupsChanged();
                  });
}

void ProblemWatch::startCheck()
{
    if (!m_dataset) {
        return;
    }
    m_checker.run(
        [dataset = m_dataset, findings = m_findings](const Job& job) -> std::shared_ptr<const ProblemGroups> {
            if (!infoOf(dataset->task).reads()) {
                findings->check(*dataset, job);
            }
            return shareBulky(groupProblems(dataset, findings->problems(), job));
        },
        [this](std::shared_ptr<const ProblemGroups> groups) {
            m_grouper.cancel();
            m_groups = std::move(groups);
            Q_EMIT groupsChanged();
            setCheck(Check::Done);
        },
        [this](const Error& error) {
            setCheck(Check::Stopped, toQString(error.what()));
            regroup();
        });
}

void ProblemWatch::setCheck(Check check, const QString& error)
{
    m_checkError = error;
    if (std::exchange(m_check, check) != check) {
        Q_EMIT checkChanged();
    }
}

} // namespace headroom
