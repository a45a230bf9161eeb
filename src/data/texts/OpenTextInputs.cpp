// openTextInputs(): what `predict` is given for a model of text.

#include "data/FileTree.h"
#include "data/Listing.h"
#include "data/OpenDataset.h"
#include "data/SplitNames.h"
#include "data/tables/TableText.h"
#include "data/texts/TextFile.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

class InputReader {
public:
    InputReader(TaskKind task, const Job& job)
        : m_dataset{.title = "Inputs", .layout = "lines", .task = task}
        , m_job(job)
    {
    }

    void addGiven(std::span<const std::string> texts)
    {
        for (std::int64_t place = 1; place <= std::ssize(texts); ++place) {
            if (const std::string& text = texts[place - 1]; withoutSpaces(text).empty()) {
                reject(lineId("--text", place), fmt::format("Text {} of those given with --text is empty.", place));
            } else {
                add("--text", place, repairedUtf8(text));
            }
        }
    }

    void addFolder(const fs::path& folder)
    {
        const FileTree tree = scanFolder(folder, m_job);
        for (const std::string& file : tree.texts) {
            addFile(folder / file);
        }
        for (const Problem& problem : tree.problems) {
            reject((folder / problem.item).string(), problem.message);
        }
        if (tree.texts.empty() && tree.problems.empty()) {
            reject(folder.string(), fmt::format("{} holds no .txt files.", folder.string()));
        }
    }

    void addFile(const fs::path& file)
    {
        m_job.throwIfStopped();
        const std::string name = file.string();
        const std::size_t before = m_dataset.entries.size();
        std::string text;
        try {
            if (hasAudioExtension(file)) {
                throw badInput("{} is sound, and this model reads text. Give a file with an input a line, or --text.",
                               name);
            }
            text = readWrittenText({}, name, m_dataset.problems);
        } catch (const Error& error) {
            reject(name, error.what());
            return;
        }
        std::int64_t place = 0;
        for (const std::string_view line : linesOf(text)) {
            if (++place; !line.empty()) {
                add(name, place, std::string(line));
            }
        }
        if (m_dataset.entries.size() == before) {
            reject(name, fmt::format("{} holds no text.", name));
        }
    }

    Dataset finish() &&
    {
        m_dataset.texts = std::move(m_writer).intoStore();
        return std::move(m_dataset);
    }

private:
    void add(std::string_view file, std::int64_t place, std::string text)
    {
        const std::int64_t bytes = std::ssize(text);
        m_dataset.entries.push_back({.id = lineId(file, place),
                                     .block = std::ssize(m_dataset.entries),
                                     .label = -1,
                                     .split = Split::Validation,
                                     .splitName = std::string(ValidationName),
                                     .portion = Portion::Line,
                                     .start = place,
                                     .textPlace = m_writer.add({.input = std::move(text)}),
                                     .textBytes = bytes});
    }

    void reject(std::string item, std::string message)
    {
        m_dataset.problems.push_back({.kind = "unreadable", .item = std::move(item), .message = std::move(message)});
    }

    Dataset m_dataset;
    const Job& m_job;
    TextFileWriter m_writer;
};

} // namespace

Dataset openTextInputs(const PredictionInputs& inputs, TaskKind task, const Job& job)
{
    InputReader reader(task, job);
    reader.addGiven(inputs.texts);
    for (const fs::path& path : inputs.paths) {
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            reader.addFolder(path);
        } else {
            reader.addFile(path);
        }
    }
    return std::move(reader).finish();
}

} // namespace headroom
