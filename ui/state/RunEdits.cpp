#include "ui/state/RunEdits.h"

#include "data/Labels.h"
#include "runs/RunExamples.h"
#include "runs/RunFolder.h"
#include "ui/state/Bulky.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::size_t MostUndoSteps = 100;

/// Waits for the disk, since either may be reached through a link.
bool isSameSource(const FirstSource& one, const FirstSource& other)
{
    std::error_code absent;
    return one.subset == other.subset &&
           (one.path == other.path || std::filesystem::equivalent(one.path, other.path, absent));
}

std::string withRenamed(const std::string& cell, const std::map<std::string, std::string>& renamed)
{
    const bool isList = !renamed.contains(cell) && cell.find(ListSeparator) != std::string::npos;
    std::vector<std::string> labels = isList ? splitLabels(cell) : std::vector{cell};
    if (std::ranges::none_of(labels, [&](const std::string& label) { return renamed.contains(label); })) {
        return cell;
    }
    for (std::string& label : labels) {
        label = renamed.contains(label) ? renamed.at(label) : label;
    }
    return isList ? labelCell(labels) : labels.front();
}

template <typename Edits>
std::int64_t countAdded(const Edits& before, const Edits& now)
{
    Edits added;
    std::ranges::set_difference(now, before, std::inserter(added, added.end()));
    return std::ssize(added);
}

} // namespace

struct RunEdits::Loaded {
    Options options;
    FirstSource source;
    bool isDraftSource = false;
    std::shared_ptr<const DataEdits> ofRun;
    std::shared_ptr<const DataEdits> kept;
    QString trouble;
};

Options withLaterEdits(const Options& run, DataEdits kept)
{
    // A run from a terminal may have renamed classes that the kept labels still spell as the data does.
    DataEdits edits = editsOf(run);
    std::map<std::string, std::string> unkept = edits.renamed;
    std::erase_if(unkept, [&](const auto& pair) { return kept.renamed.contains(pair.first); });
    for (auto& [id, cell] : kept.relabelled) {
        cell = withRenamed(cell, unkept);
    }
    edits.follow({}, kept);
    return withEdits(run, edits);
}

RunEdits::RunEdits(Draft& draft, QObject* parent)
    : QObject(parent)
    , m_draft(draft)
{
    connect(&draft, &Draft::dataChanged, this, &RunEdits::followDraft);
    connect(&draft, &Draft::editsChanged, this, &RunEdits::followDraft);
    connect(&m_store, &EditStore::failed, this,
            [this](const QString& message) { Q_EMIT troubled(tr("The edit could not be kept"), message); });
}

void RunEdits::setRun(const std::filesystem::path& run)
{
    m_run = run;
    m_steps.clear();
    m_now = m_ofRun = std::make_shared<DataEdits>();
    load();
}

void RunEdits::load()
{
    m_loaded = false;
    m_draftSource = firstSourceOf(m_draft.options());
    m_loader.run(
        [run = m_run, draftSource = m_draftSource, &store = m_store](const Job&) {
            const Options options = RunFolder(run).options();
            Loaded loaded{.options = options, .source = firstSourceOf(options), .ofRun = shareBulky(editsOf(options))};
            loaded.isDraftSource = isSameSource(loaded.source, draftSource);
            try {
                loaded.kept = shareBulky(store.recall(loaded.source));
            } catch (const Error& error) {
                loaded.kept = std::make_shared<DataEdits>();
                loaded.trouble = toQString(error.what());
            }
            return loaded;
        },
        [this](Loaded loaded) {
            m_options = std::move(loaded.options);
            m_source = std::move(loaded.source);
            m_isDraftSource = loaded.isDraftSource;
            m_ofRun = std::move(loaded.ofRun);
            m_now = std::move(loaded.kept);
            m_loaded = true;
            followDraft();
            if (!loaded.trouble.isEmpty()) {
                Q_EMIT troubled(tr("The edits kept for this data were left out"), loaded.trouble);
            }
        },
        [this](const Error& error) {
            Q_EMIT troubled(tr("The examples of this run cannot be edited"), toQString(error.what()));
        });
    Q_EMIT changed();
}

void RunEdits::followDraft()
{
    if (m_run.empty()) {
        return;
    }
    if (firstSourceOf(m_draft.options()) != m_draftSource) {
        load();
        return;
    }
    if (goesThroughDraft()) {
        m_now = m_draft.edits();
    }
    Q_EMIT changed();
}

bool RunEdits::goesThroughDraft() const
{
    return m_loaded && m_isDraftSource && m_draft.dataset();
}

bool RunEdits::isReady() const
{
    // A draft that is opening this data may have recalled its edits already, and would miss a new one.
    const bool isOpening = m_isDraftSource && !m_draft.dataset() && m_draft.dataState() == Draft::DataState::Loading;
    return m_loaded && !isOpening;
}

std::vector<std::string> RunEdits::namesNow(std::span<const std::string> classes) const
{
    std::vector<std::string> names;
    for (const std::string& name : classes) {
        // Edits name a class as the data spells it.
        const auto origin = std::ranges::find(m_ofRun->renamed, name, [](const auto& pair) { return pair.second; });
        const std::string& spelled = origin == m_ofRun->renamed.end() ? name : origin->first;
        const auto renamed = m_now->renamed.find(spelled);
        const std::string& now = renamed == m_now->renamed.end() ? spelled : renamed->second;
        if (std::ranges::find(names, now) == names.end()) {
            names.push_back(now);
        }
    }
    return names;
}

RunEdits::Pending RunEdits::pendingFor(const KnownExample& example, bool several) const
{
    const Entry& entry = example.entry;
    Pending pending{.excluded =
                        m_now->excluded.contains(entry.id) || m_now->excluded.contains(std::string(entry.file()))};
    if (const auto found = m_now->relabelled.find(entry.id); found != m_now->relabelled.end()) {
        pending.labels = several ? splitLabels(found->second) : std::vector{found->second};
        if (std::ranges::is_permutation(pending.labels, namesNow(example.labels))) {
            pending.labels.clear();
        }
    }
    return pending;
}

std::int64_t RunEdits::count() const
{
    return countAdded(m_ofRun->excluded, m_now->excluded) + countAdded(m_ofRun->relabelled, m_now->relabelled) +
           countAdded(m_ofRun->renamed, m_now->renamed);
}

void RunEdits::relabel(const KnownExample& example, const std::vector<std::string>& labels, bool several)
{
    DataEdits edits = *m_now;
    edits.relabelled[example.entry.id] = several ? labelCell(labels) : labels.front();
    edits.excluded.erase(example.entry.id);
    take(std::move(edits));
}

void RunEdits::setExcluded(const KnownExample& example, bool excluded)
{
    DataEdits edits = *m_now;
    if (excluded) {
        edits.excluded.insert(example.entry.id);
    } else {
        edits.excluded.erase(example.entry.id);
        edits.excluded.erase(std::string(example.entry.file()));
    }
    take(std::move(edits));
}

void RunEdits::take(DataEdits edits)
{
    if (!isReady() || edits == *m_now) {
        return;
    }
    if (m_steps.size() == MostUndoSteps) {
        m_steps.erase(m_steps.begin());
    }
    m_steps.push_back({.before = m_now, .after = shareBulky(edits)});
    apply(std::move(edits));
}

void RunEdits::undo()
{
    if (canUndo()) {
        DataEdits edits = *m_now;
        edits.follow(*m_steps.back().after, *m_steps.back().before);
        m_steps.pop_back();
        apply(std::move(edits));
    }
}

void RunEdits::draftNextRun()
{
    m_draft.setOptions(withLaterEdits(m_options, *m_now));
}

void RunEdits::apply(DataEdits edits)
{
    if (goesThroughDraft()) {
        m_draft.setEdits(edits);
    } else {
        m_store.record(m_source, *m_now, edits);
    }
    m_now = shareBulky(std::move(edits));
    Q_EMIT changed();
}

} // namespace headroom
