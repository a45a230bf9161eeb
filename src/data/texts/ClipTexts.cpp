#include "data/texts/ClipTexts.h"

#include "data/Names.h"
#include "data/tables/TableText.h"
#include "data/texts/Direction.h"
#include "data/texts/TextFile.h"
#include "text/Languages.h"

#include <algorithm>

namespace headroom {
namespace {

/// The columns that give one source's texts.
struct TextColumns {
    std::vector<const Column*> inputs;
    const Column* target = nullptr;

    explicit TextColumns(const SourceClips& source)
    {
        for (const std::string& name : source.inputs) {
            inputs.push_back(source.listing.find(name));
        }
        if (!infoOf(source.task).classifies && !source.roles.label.empty()) {
            target = source.listing.find(source.roles.label);
        }
    }

    Texts at(std::size_t row) const
    {
        Texts texts{.target = std::string(target == nullptr ? "" : withoutSpaces(target->values[row]))};
        for (const Column* column : inputs) {
            if (const std::string_view part = withoutSpaces(column->values[row]); !part.empty()) {
                texts.input.append(texts.input.empty() ? 0 : 1, ' ').append(part);
            }
        }
        return texts;
    }
};

/// Returns whether the example is of use.
bool checkTexts(Texts& texts, const std::string& id, bool hasTarget, Dataset& dataset)
{
    const auto report = [&](const char* kind, std::string_view fault) {
        dataset.problems.push_back({.kind = kind, .item = id, .message = fmt::format("{} {}.", id, fault)});
    };
    const bool hears = infoOf(dataset.task).hears;
    if (!hears && texts.input.empty()) {
        report("empty_input", "has no input, so it is left out");
        return false;
    }
    if (!hears && hasTarget && texts.target.empty()) {
        report("empty_target", "has no output to learn, so it is left out");
        return false;
    }
    if (hasTarget && texts.target.empty()) {
        report("empty_transcript", "has an empty transcript, so it counts as silence");
        dataset.problems.back().clips = {id};
    }
    if (!isUtf8(texts.input) || !isUtf8(texts.target)) {
        texts = {.input = repairedUtf8(texts.input), .target = repairedUtf8(texts.target)};
        report("not_utf8", "has bytes that are not UTF-8, which are read as Windows-1252");
    }
    return true;
}

/// Empty unless every source has the same.
std::string sharedLanguage(std::span<const SourceClips> sources, std::string ColumnRoles::* role)
{
    const auto language = [&](const SourceClips& source) { return languageOf(source.roles.*role); };
    const std::string first = language(sources.front());
    const auto agrees = [&](const SourceClips& source) { return sameLanguage(language(source), first); };
    return std::ranges::all_of(sources, agrees) ? first : "";
}

} // namespace

void storeTexts(Dataset& dataset, std::vector<ListedClip>& clips, std::span<const SourceClips> sources,
                const Options& options, const Job& job)
{
    const bool classifies = infoOf(dataset.task).classifies;
    const std::vector<TextColumns> columns(sources.begin(), sources.end());
    const std::map<std::string, std::string> relabelled = options.map("relabel");
    TextFileWriter writer;
    for (std::size_t index = 0; index < clips.size(); ++index) {
        reportEvery(index, clips.size(), "Storing texts", job);
        Entry& entry = clips[index].entry;
        const TextColumns& own = columns[entry.source];
        Texts texts = own.at(clips[index].row);
        if (!classifies) {
            const auto edit = relabelled.find(entry.id);
            texts.target = edit == relabelled.end() ? texts.target : edit->second;
            clips[index].labels.clear();
        }
        if (checkTexts(texts, entry.id, own.target != nullptr, dataset)) {
            entry.textPlace = writer.add(texts);
            entry.textBytes = std::ssize(texts.input) + std::ssize(texts.target);
            if (entry.portion == Portion::Line) {
                entry.digest = std::hash<std::string>{}(texts.input);
            }
        }
    }
    std::erase_if(clips, [](const ListedClip& clip) { return clip.entry.textPlace < 0; });
    dataset.texts = std::move(writer).intoStore();
    if (dataset.task == TaskKind::TextToText) {
        // The names of eval_data's columns say nothing of what is learned.
        const std::span<const SourceClips> trained = sources.first(dataset.sourceTitles.size());
        dataset.inputLanguage = sharedLanguage(trained, &ColumnRoles::input);
        dataset.targetLanguage = sharedLanguage(trained, &ColumnRoles::label);
    }
}

} // namespace headroom
