#include "data/texts/FrozenTexts.h"

#include "core/WholeNumbers.h"
#include "data/texts/TextFile.h"
#include "formats/AtomicWrite.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

fs::path textsBeside(fs::path index)
{
    return index.replace_extension(".texts");
}

} // namespace

std::vector<std::int64_t> freezeTexts(const Dataset& dataset, const fs::path& index, Json& header)
{
    std::vector<std::int64_t> places(dataset.entries.size(), -1);
    if (!dataset.texts) {
        return places;
    }
    const fs::path file = textsBeside(index);
    // A thawed data set may be reading the file that this replaces.
    const fs::path staged = fs::path(file) += ".new";
    TextFileWriter writer(File(staged, File::Mode::Replace));
    for (std::int64_t row = 0; row < std::ssize(places); ++row) {
        if (dataset.entries[row].split != Split::Unused) {
            places[row] = writer.add(dataset.textsOf(row));
        }
    }
    writer.sync();
    moveIntoPlace(staged, file);
    header["task"] = infoOf(dataset.task).name;
    header["text_bytes"] = writer.bytes();
    header["input_language"] = dataset.inputLanguage;
    header["target_language"] = dataset.targetLanguage;
    return places;
}

void thawTexts(Dataset& dataset, const fs::path& index, const Json& header)
{
    const std::optional<TaskKind> task = taskNamed(header.at("task").get<std::string>());
    if (!task) {
        throw badInput("{} is of the task {}, which this version of Headroom does not have.", index.string(),
                       toText(header.at("task")));
    }
    if (!infoOf(*task).hasTexts()) {
        throw badInput("{} is damaged: it has texts, and the task {} has none.", index.string(), infoOf(*task).name);
    }
    dataset.task = *task;
    dataset.texts = openTextFile(textsBeside(index), wholeNumber(header.at("text_bytes")));
    dataset.inputLanguage = header.at("input_language").get<std::string>();
    dataset.targetLanguage = header.at("target_language").get<std::string>();
}

} // namespace headroom
