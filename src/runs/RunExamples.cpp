#include "runs/RunExamples.h"

#include "core/Json.h"
#include "core/WholeNumbers.h"
#include "data/EntryReader.h"
#include "data/Location.h"
#include "data/OpenDataset.h"
#include "data/texts/FrozenTexts.h"
#include "runs/RunFolder.h"
#include "system/File.h"

#include <algorithm>
#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::int64_t BlockBytes = 1 << 18;

/// One that is not UTF-8 is stored as a list of bytes.
std::string pathIn(const Json& json)
{
    if (json.is_string()) {
        return json.get<std::string>();
    }
    const auto bytes = wholeNumbers<std::uint8_t>(json);
    return {bytes.begin(), bytes.end()};
}

/// What `read` gives, unless the JSON that it looks at lacks a member or has one of another type.
template <typename Read>
auto unlessDamaged(const fs::path& run, const Read& read)
{
    try {
        return read();
    } catch (const Json::exception& error) {
        throw badInput("The index of {} is damaged: {}.", run.string(), error.what());
    }
}

} // namespace

/// An index, and where each of its lines starts.
class RunExamples::Lines {
public:
    explicit Lines(const fs::path& index)
        : m_file(index, File::Mode::Read)
    {
        for (std::int64_t offset = 0, size = m_file.size(); offset < size; offset += BlockBytes) {
            const std::string block = read(offset, std::min(offset + BlockBytes, size));
            for (std::size_t end = block.find('\n'); end != std::string::npos; end = block.find('\n', end + 1)) {
                m_starts.push_back(offset + static_cast<std::int64_t>(end) + 1);
            }
        }
        const Json header = parse(0);
        m_header.root = pathIn(header.at("root"));
        m_header.classes = header.at("classes").get<std::vector<std::string>>();
        if (header.contains("text_bytes")) {
            thawTexts(m_header, index, header);
        }
    }

    const fs::path& root() const { return m_header.root; }

    KnownExample at(std::int64_t row) const
    {
        const Json line = parse(row < 0 ? -1 : row + 1);
        KnownExample example{.entry = {.id = pathIn(line.at("id")),
                                       .label = wholeNumber<int>(line.at("label")),
                                       .audio = {.sampleRate = wholeOr<int>(line, "sample_rate", 0),
                                                 .channels = wholeOr<int>(line, "channels", 0),
                                                 .frames = wholeOr(line, "frames", 0)},
                                       .start = wholeOr(line, "start", 0),
                                       .otherLabels = wholeNumbers<int>(memberOr(line, "other_labels", Json()))}};
        if (line.contains("portion")) {
            example.entry.portion = line.at("portion") == "window" ? Portion::Window : Portion::Row;
        }
        for (const int label : example.entry.labels()) {
            if (label < 0 || label >= std::ssize(m_header.classes)) {
                throw badInput("{} is damaged: an example's label is out of range.", m_file.path().string());
            }
            example.labels.push_back(m_header.classes[label]);
        }
        if (m_header.texts && line.contains("text")) {
            example.text = m_header.texts->at(wholeNumber(line.at("text"))).input;
        }
        return example;
    }

private:
    std::string read(std::int64_t start, std::int64_t end) const
    {
        std::string text(static_cast<std::size_t>(end - start), '\0');
        m_file.readAt(start, std::as_writable_bytes(std::span(text)));
        return text;
    }

    Json parse(std::int64_t line) const
    {
        if (line < 0 || line + 1 >= std::ssize(m_starts)) {
            throw badInput("{} is damaged: it lacks an example that the run predicted for.", m_file.path().string());
        }
        return parseJson(read(m_starts[line], m_starts[line + 1]), m_file.path().string());
    }

    File m_file;
    std::vector<std::int64_t> m_starts{0};
    Dataset m_header; ///< the root, the classes and the texts, with no entries
};

/// Each has its own lock, so that names do not wait for the whole index.
struct RunExamples::Opened {
    std::mutex linesMutex;
    std::unique_ptr<const Lines> lines;
    std::mutex datasetMutex;
    std::shared_ptr<const Dataset> dataset;
};

RunExamples::RunExamples(fs::path run)
    : m_run(std::move(run))
    , m_opened(std::make_shared<Opened>())
{
}

const RunExamples::Lines& RunExamples::lines() const
{
    const std::scoped_lock lock(m_opened->linesMutex);
    if (!m_opened->lines) {
        m_opened->lines = std::make_unique<const Lines>(RunFolder(m_run).indexFile());
    }
    return *m_opened->lines;
}

KnownExample RunExamples::at(std::int64_t row) const
{
    return unlessDamaged(m_run, [&] { return lines().at(row); });
}

ReadableExample RunExamples::open(std::int64_t row) const
{
    const Entry entry = at(row).entry;
    const fs::path& root = lines().root();
    if (std::error_code absent; entry.audio.sampleRate > 0 && entry.portion != Portion::Row &&
                                fs::exists(locationOf(root, entry.file()), absent)) {
        return {.dataset = std::make_shared<const Dataset>(
                    Dataset{.root = root, .entries = {entry}, .reader = entryReader(root)})};
    }
    const std::scoped_lock lock(m_opened->datasetMutex);
    if (!m_opened->dataset) {
        const RunFolder folder(m_run);
        m_opened->dataset = std::make_shared<const Dataset>(thawIndex(folder.indexFile(), folder.options()));
    }
    return {.dataset = m_opened->dataset, .row = row};
}

} // namespace headroom
