#include "data/images/PictureFolders.h"

#include "data/Names.h"
#include "data/SplitNames.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

std::string_view parentOf(std::string_view folder)
{
    return folderOfFile(folder.substr(0, folder.size() - 1));
}

class FolderReader {
public:
    FolderReader(std::span<const std::string> pictures, const WantedNames& images, const WantedNames& masks)
        : m_images(images)
        , m_masks(masks)
    {
        for (const std::string& picture : pictures) {
            std::string_view folder = folderOfFile(picture);
            ++m_contents[folder].own;
            for (++m_contents[folder].all; !folder.empty(); ++m_contents[folder].all) {
                folder = parentOf(folder);
            }
        }
    }

    PictureFolders run() const
    {
        PictureFolders folders{{"", {}}};
        for (const auto& [path, contents] : m_contents) { // a parent comes first
            if (!path.empty()) {
                const std::string_view parent = parentOf(path);
                const std::string name = composed(path.substr(parent.size(), path.size() - parent.size() - 1));
                folders[path] = below(folders.at(parent), name, isWrapper(contents, m_contents.at(parent)));
            }
        }
        return folders;
    }

private:
    struct Contents {
        std::size_t own = 0; ///< pictures
        std::size_t all = 0; ///< with those of the folders below
    };

    /// One that holds all there is tells nothing apart, as in segmentation_data/train or masks/img.
    static bool isWrapper(const Contents& folder, const Contents& parent)
    {
        return folder.all + parent.own == parent.all && folder.all > 9 * parent.own;
    }

    PictureFolder below(PictureFolder folder, const std::string& name, bool wraps) const
    {
        const bool isWanted = m_masks.hasFolder(name) || m_images.hasFolder(name);
        PictureKind kind = wraps || folder.isWanted ? PictureKind::Unknown : kindOfName(name);
        if (isWanted) {
            kind = m_masks.hasFolder(name) ? PictureKind::Mask : PictureKind::Image;
        }
        if (kind == PictureKind::Unknown) {
            const std::string split = splitWordIn(name);
            folder.places.push_back(splitNameOf(name));
            if (!split.empty() && !isSplitName(name)) {
                folder.places.push_back(split);
            }
            return folder;
        }
        folder.kind = kind;
        folder.marker = name;
        folder.isWanted = isWanted;
        for (const std::string& word : wordsOfName(name)) {
            if (isSplitName(word)) {
                folder.split = splitNameOf(word);
            }
            if (kindOfName(word) == PictureKind::Unknown) {
                folder.places.push_back(splitNameOf(word));
            }
        }
        return folder;
    }

    const WantedNames& m_images;
    const WantedNames& m_masks;
    std::map<std::string_view, Contents> m_contents;
};

} // namespace

WantedNames::WantedNames(std::string option)
    : m_text(std::move(option))
{
    for (const auto part : std::views::split(m_text, '/')) {
        std::string name(part.begin(), part.end());
        name.erase(0, name.find_first_not_of("*."));
        if (const std::string folder = looseName(withoutPlaces(name)); !folder.empty()) {
            m_parts.push_back(folder);
            m_affix = looseName(name);
        }
    }
}

bool WantedNames::hasFolder(std::string_view name) const
{
    return !empty() && std::ranges::find(m_parts, looseName(withoutPlaces(name))) != m_parts.end();
}

bool WantedNames::hasAffix(std::string_view affix) const
{
    return !empty() && (' ' + looseName(affix)).ends_with(' ' + m_affix);
}

std::string_view folderOfFile(std::string_view file)
{
    return file.substr(0, file.rfind('/') + 1);
}

PictureFolders readPictureFolders(std::span<const std::string> pictures, const WantedNames& images,
                                  const WantedNames& masks)
{
    return FolderReader(pictures, images, masks).run();
}

std::string withoutPlaces(std::string_view name, std::span<const std::string> places)
{
    std::vector<std::string> words = wordsOfName(name);
    const auto isPlace = [&](const std::string& word) {
        return isSplitName(word) ||
               (std::ranges::binary_search(places, caseless(word)) && kindOfName(word) == PictureKind::Unknown);
    };
    return std::erase_if(words, isPlace) == 0 ? std::string(name) : fmt::to_string(fmt::join(words, "_"));
}

} // namespace headroom
