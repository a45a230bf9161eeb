#include "data/Indexing.h"

#include "core/DataSources.h"
#include "core/Units.h"
#include "data/Checks.h"
#include "data/Edits.h"
#include "data/EntryReader.h"
#include "data/Interleave.h"
#include "data/Labels.h"
#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/SourceClips.h"
#include "data/images/ImageIndex.h"
#include "data/parquet/RemoteEdits.h"
#include "data/texts/ClipTexts.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace headroom {
namespace {

bool hasLabel(const ListedClip& clip)
{
    return !clip.labels.empty();
}

Problem emptyLabel(const std::string& id, const std::string& column)
{
    const std::string where = column.empty() ? "" : " in the column " + column;
    const std::string lack = column == FolderColumn ? "is in no class folder" : "has no label" + where;
    return {.kind = "empty_label", .item = id, .message = fmt::format("{} {}, so it is left out.", id, lack)};
}

class Indexer {
public:
    Indexer(Options options, const Job& job)
        : m_options(std::move(options))
        , m_job(job)
        , m_own(sourcesOf(m_options))
    {
    }

    SourceIndex run() &&
    {
        listSources();
        m_options = withEditsAt(m_options, m_laterRoots);
        if (task().classifies) {
            settleLabels();
        }
        reportStaleEdits(m_dataset, m_sources, m_options);
        std::vector<ListedClip> clips = joinedClips();
        // After `take`, so that excluding a clip does not bring in others.
        excludeClips(m_dataset, clips, m_options);
        if (!task().reads()) {
            probe(clips);
        }
        if (task().hasTexts()) {
            storeTexts(m_dataset, clips, m_sources, m_options, m_job);
        }
        requireSome(clips);
        addSampleRows(m_dataset, clips, m_sources.front().listing);
        m_sources.clear();
        addEntries(m_dataset, std::move(clips));
        if (!std::ranges::binary_search(m_dataset.classes, m_dataset.backgroundLabel, NaturalOrder{})) {
            m_dataset.backgroundLabel.clear();
        }
        if (!m_dataset.multiLabel && !m_options.isSet("multi_label")) {
            checkForLabelLists(m_dataset.classes, m_dataset.problems);
        }
        return {.dataset = std::move(m_dataset), .masks = std::move(m_masks)};
    }

private:
    const TaskInfo& task() const { return infoOf(m_dataset.task); }

    void listSources()
    {
        if (m_own.empty()) {
            m_own.push_back(m_options); // which is refused with what to give
        }
        for (const Options& own : m_own) {
            add(listClips(m_sources.empty() ? own : withTask(own, m_sources.front().task), m_options, m_job));
            m_dataset.sourceTitles.push_back(m_sources.back().title);
        }
        const SourceClips& first = m_sources.front();
        m_dataset.title = listOfNames(m_dataset.sourceTitles);
        m_dataset.source = first.path;
        m_dataset.root = first.root;
        m_dataset.layout = first.listing.layout;
        m_dataset.synthetic = std::ranges::all_of(m_sources, &SourceClips::synthetic);
        m_dataset.columns = first.listing.columnNames();
        m_dataset.roles = first.roles;
        m_dataset.task = first.task;
        m_dataset.reader = task().hears ? entryReader(first.root) : nullptr;
        requireOutputs();
        const std::vector<std::string> classes = allClasses();
        if (m_options.isSet("eval_data") && !(task().classifies ? classes.empty() : first.roles.label.empty())) {
            add(listEvalClips(m_options, first, classes, m_job));
        }
    }

    /// If the first source has none, the window asks for them.
    void requireOutputs() const
    {
        for (const SourceClips& source : m_sources) {
            if (!task().classifies && !m_dataset.roles.label.empty() && source.roles.label.empty()) {
                throw badInput("No {} were found in {}. Give that source a label_column among {}.",
                               answersOf(m_dataset.task), source.path.string(),
                               listOfNames(source.listing.columnNames()));
            }
        }
    }

    void add(SourceClips source)
    {
        if (!m_sources.empty()) {
            m_laterRoots.insert(source.root);
            source.rebase(m_sources.front().root);
        }
        for (ListedClip& clip : source.clips) {
            clip.entry.source = static_cast<int>(m_sources.size());
        }
        std::ranges::move(source.listing.problems, std::back_inserter(m_dataset.problems));
        m_dataset.annotations.merge(source.listing.annotations);
        if (m_dataset.backgroundLabel.empty()) {
            m_dataset.backgroundLabel = source.listing.backgroundLabel;
        }
        m_sources.push_back(std::move(source));
    }

    std::vector<std::string> allClasses() const
    {
        std::vector<std::string> names;
        for (const SourceClips& source : m_sources) {
            std::ranges::move(classesOf(source.clips), std::back_inserter(names));
        }
        return distinctNames(names);
    }

    void settleLabels()
    {
        m_dataset.multiLabel =
            m_options.optionalFlag("multi_label").value_or(std::ranges::any_of(m_sources, &SourceClips::hasLabelLists));
        if (m_dataset.multiLabel) {
            std::ranges::for_each(m_sources, &SourceClips::splitLabelCells);
        }
        m_dataset.originalClasses = allClasses();
        for (SourceClips& source : m_sources) {
            editLabels(source.clips, m_options, m_dataset.multiLabel);
        }
        m_dataset.backgroundLabel = backgroundLabel();
        if (!allClasses().empty()) {
            std::ranges::for_each(m_sources, [&](SourceClips& source) { settleUnlabelled(source); });
        }
    }

    /// The option's or else a layout's, under the name that the edits give it.
    std::string backgroundLabel() const
    {
        const std::string named = composed(m_options.text("background_label"));
        std::string label = named.empty() ? m_dataset.backgroundLabel : named;
        for (const auto& [from, to] : m_options.map("rename_classes")) {
            if (composed(from) == label) {
                return composed(to);
            }
        }
        return label;
    }

    /// They are background if the user has named such a class, and are otherwise left out.
    void settleUnlabelled(SourceClips& source)
    {
        if (!m_options.text("background_label").empty()) {
            for (ListedClip& clip : source.clips) {
                clip.labels.resize(std::max<std::size_t>(clip.labels.size(), 1), m_dataset.backgroundLabel);
            }
        } else if (std::ranges::none_of(source.clips, hasLabel)) {
            throw badInput("No labels were found in {}. Give that source a label, or a label_column among {}.",
                           source.path.string(), listOfNames(source.listing.columnNames()));
        }
        for (const ListedClip& clip : source.clips) {
            if (!hasLabel(clip)) {
                m_dataset.problems.push_back(emptyLabel(clip.entry.id, source.roles.label));
            }
        }
        std::erase_if(source.clips, std::not_fn(hasLabel));
    }

    /// A clip that two sources hold counts once: for `eval_data` if that is one of them, else for the first.
    void dropRepeats()
    {
        std::unordered_set<std::string> ids;
        const bool hasEvalData = m_sources.size() > m_own.size();
        if (hasEvalData) {
            for (const ListedClip& clip : m_sources.back().clips) {
                ids.insert(clip.entry.id);
            }
        }
        for (SourceClips& source : std::span(m_sources).first(m_own.size())) {
            const auto repeats = static_cast<std::int64_t>(
                std::erase_if(source.clips, [&](const ListedClip& clip) { return !ids.insert(clip.entry.id).second; }));
            if (repeats > 0 && !hasEvalData) {
                m_dataset.problems.push_back(
                    {.kind = "repeated_file",
                     .item = source.title,
                     .message = fmt::format("{} shares {} with an earlier source, for which alone they count.",
                                            source.path.string(), countOf(repeats, task().noun))});
            }
        }
    }

    /// `classes` comes before `take`, so that the clips taken are all wanted.
    std::vector<ListedClip> joinedClips()
    {
        for (std::size_t place = 0; place < m_own.size(); ++place) {
            if (m_own[place].value("classes") != m_options.value("classes")) {
                std::vector<ListedClip>& clips = m_sources[place].clips;
                keepClasses(clips, classesNamed(m_own[place].list("classes"), classesOf(clips)));
            }
        }
        if (m_sources.size() > 1) {
            dropRepeats();
        }
        const std::set<std::string> wanted = classesNamed(m_options.list("classes"), allClasses());
        std::vector<std::vector<ListedClip>> lists;
        for (std::size_t place = 0; place < m_sources.size(); ++place) {
            std::vector<ListedClip>& clips = lists.emplace_back(std::move(m_sources[place].clips));
            keepClasses(clips, wanted);
            if (place < m_own.size()) {
                takeClips(clips, m_own[place], m_dataset.task);
            }
        }
        std::vector<ListedClip> held;
        if (lists.size() > m_own.size()) {
            held = std::move(lists.back());
            lists.pop_back();
        }
        std::vector<ListedClip> clips = interleaved(std::move(lists));
        std::ranges::move(held, std::back_inserter(clips));
        return clips;
    }

    /// A source with nothing readable is refused, as a run without it would lack a class or a language unnoticed.
    void probe(std::vector<ListedClip>& clips)
    {
        std::map<int, Entry> unread; // a clip of each source
        for (const ListedClip& clip : clips) {
            unread.try_emplace(clip.entry.source, clip.entry);
        }
        std::vector<Problem>& problems = m_dataset.problems;
        if (task().segments) {
            m_masks = scanImages(m_dataset, clips, m_sources, m_options, m_job);
        } else {
            probeClips(clips, m_dataset.root, m_options, problems, m_job);
        }
        for (const ListedClip& clip : clips) {
            unread.erase(clip.entry.source);
        }
        if (!unread.empty()) {
            const Entry& entry = unread.begin()->second;
            const auto cause = std::ranges::find_if(problems.rbegin(), problems.rend(), [&](const Problem& problem) {
                return problem.item == entry.id || (!entry.mask.empty() && problem.item == entry.mask);
            });
            throw badInput("None of the {} in {} can be {}. {}", task().segments ? "images" : "sound files",
                           m_sources[entry.source].path.string(), task().segments ? "used" : "read",
                           cause == problems.rend() ? "" : cause->message);
        }
    }

    void requireSome(const std::vector<ListedClip>& clips) const
    {
        if (clips.empty()) {
            throw badInput("No {} of {} is left. {}", task().noun, m_dataset.title,
                           m_dataset.problems.empty() ? "" : m_dataset.problems.back().message);
        }
    }

    Options m_options;
    const Job& m_job;
    std::vector<Options> m_own;         ///< of each source of `data`
    std::vector<SourceClips> m_sources; ///< those, and then `eval_data`
    Dataset m_dataset;
    std::shared_ptr<const MaskContents> m_masks;
    std::set<std::filesystem::path> m_laterRoots; ///< of the sources after the first
};

} // namespace

SourceIndex indexSources(const Options& options, const Job& job)
{
    return Indexer(options, job).run();
}

} // namespace headroom
