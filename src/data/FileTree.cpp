#include "data/FileTree.h"

#include "data/Names.h"
#include "data/SplitNames.h"
#include "image/ImageFile.h"
#include "system/File.h"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool isLitter(std::string_view name)
{
    constexpr std::array<std::string_view, 4> Folders{"__MACOSX", "$RECYCLE.BIN", "System Volume Information",
                                                      "@eaDir"};
    return name.starts_with('.') || name.starts_with("~$") || std::ranges::find(Folders, name) != Folders.end();
}

bool isAbove(const fs::path& folder, const fs::path& other)
{
    return folder != other && std::ranges::mismatch(folder, other).in1 == folder.end();
}

class Scanner {
public:
    Scanner(const fs::path& root, const Job& job, std::size_t mostSounds)
        : m_tree{.root = root}
        , m_job(job)
        , m_mostSounds(mostSounds)
    {
        std::error_code ignored;
        m_realRoot = fs::canonical(root, ignored);
    }

    FileTree run() &&
    {
        while (!m_pending.empty() && !isFull()) {
            const std::string folder = std::move(m_pending.front());
            m_pending.pop_front();
            m_job.report({.activity = "Listing files", .done = std::ssize(m_tree.sounds)});
            visit(folder);
        }
        for (std::vector<std::string>* files :
             {&m_tree.sounds, &m_tree.tables, &m_tree.texts, &m_tree.parquetFiles, &m_tree.others}) {
            std::ranges::sort(*files, NaturalOrder{});
        }
        return std::move(m_tree);
    }

private:
    bool isFull() const { return m_tree.sounds.size() >= m_mostSounds; }

    /// `folder` is empty for the root, and else ends with a slash.
    void visit(const std::string& folder)
    {
        std::error_code error;
        const fs::path real = fs::canonical(m_tree.root / folder, error);
        if (!error && (isAbove(real, m_realRoot) || !m_visited.insert(real).second)) {
            return;
        }

        std::set<std::string> links;
        std::set<std::string> folders;
        for (fs::directory_iterator item(m_tree.root / folder, error), end; !error && item != end && !isFull();
             item.increment(error)) {
            m_job.throwIfStopped();
            const std::string name = item->path().filename().string();
            if (isLitter(name)) {
                continue;
            }
            std::error_code ignored;
            if (item->is_directory(ignored)) {
                (item->is_symlink(ignored) ? links : folders).insert(folder + name + '/');
            } else if (item->is_regular_file(ignored) || !item->exists(ignored)) {
                addFile(folder + name); // a broken link too, so that it is reported
            }
        }
        if (error) {
            m_tree.problems.push_back({.kind = "unreadable",
                                       .item = folder,
                                       .message = fmt::format("The folder {} cannot be listed: {}.",
                                                              (m_tree.root / folder).string(), error.message())});
        }
        // Links wait until last, so that a folder is known by its own name and not by an alias.
        m_pending.insert(m_pending.begin(), folders.begin(), folders.end());
        m_pending.insert(m_pending.end(), links.begin(), links.end());
    }

    void addFile(std::string file)
    {
        const fs::path path = file;
        if (hasAudioExtension(path)) {
            m_tree.sounds.push_back(std::move(file));
        } else if (hasTableExtension(path)) {
            m_tree.tables.push_back(std::move(file));
        } else if (hasParquetExtension(path)) {
            m_tree.parquetFiles.push_back(std::move(file));
        } else if (caseless(path.extension().string()) == ".txt") {
            if (isNamedAsTable(path)) {
                m_tree.tables.push_back(file);
            }
            m_tree.texts.push_back(std::move(file));
        } else {
            m_tree.others.push_back(std::move(file));
        }
    }

    FileTree m_tree;
    const Job& m_job;
    std::size_t m_mostSounds;
    fs::path m_realRoot;
    std::deque<std::string> m_pending{std::string()};
    std::set<fs::path> m_visited;
};

} // namespace

FileTree scanFolder(const fs::path& root, const Job& job, std::size_t mostSounds)
{
    return Scanner(root, job, mostSounds).run();
}

std::vector<std::string> picturesOf(const FileTree& tree)
{
    std::vector<std::string> pictures;
    std::ranges::copy_if(tree.others, std::back_inserter(pictures), hasImageSuffix);
    return pictures;
}

std::string bytesOfFile(const fs::path& path)
{
    const File file(path, File::Mode::Read);
    std::string bytes(file.size(), '\0');
    file.readAt(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

bool hasTableExtension(const fs::path& file)
{
    const std::string extension = caseless(file.extension().string());
    return extension == ".csv" || extension == ".tsv" || extension == ".json" || extension == ".jsonl" ||
           extension == ".ndjson" || hasWorkbookExtension(file);
}

bool hasWorkbookExtension(const fs::path& file)
{
    const std::string extension = caseless(file.extension().string());
    return extension == ".xlsx" || extension == ".xls" || extension == ".ods";
}

bool isNamedAsTable(const fs::path& file)
{
    constexpr std::array<std::string_view, 6> Words{"metadata", "meta", "labels", "label", "manifest", "annotations"};
    return std::ranges::any_of(nameParts(caseless(file.stem().string())), [&](const std::string& word) {
        return isSplitName(word) || std::ranges::find(Words, word) != Words.end();
    });
}

bool isAboutTheData(const fs::path& file)
{
    constexpr auto Names = std::to_array<std::string_view>(
        {"readme", "read me", "license", "licence", "copying", "notice", "credits", "citation", "changelog", "authors",
         "makefile", "requirements", "config", "state", "dataset info", "dataset infos", "dataset dict", "classes"});
    return std::ranges::find(Names, looseName(file.stem().string())) != Names.end();
}

bool hasParquetExtension(const fs::path& file)
{
    return caseless(file.extension().string()) == ".parquet";
}

} // namespace headroom
