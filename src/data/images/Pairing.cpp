#include "data/images/Pairing.h"

#include "data/Names.h"
#include "data/images/PictureFolders.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

namespace headroom {
namespace {

enum class MaskSign : std::uint8_t { Folder, Affix, Extension };

struct Picture {
    std::string_view id;
    const PictureFolder* folder = nullptr;
    std::string stem;
    std::vector<StemCut> cuts; ///< those that may give the name which it shares with its partner
};

/// A set in the making.
struct Draft {
    std::string name;
    const PictureFolder* folder = nullptr;
    std::string affix;
    std::map<const Picture*, std::vector<const Picture*>> masks; ///< by image
    std::vector<Problem> problems;
};

Problem ambiguous(const Picture& one, const std::vector<const Picture*>& others, std::string_view option)
{
    std::vector<std::string> ids(others.size());
    std::ranges::transform(others, ids.begin(), [](const Picture* other) { return std::string(other->id); });
    return {.kind = "ambiguous_file",
            .item = std::string(one.id),
            .message = fmt::format("{} could go with each of {}, so it is left out. Name the right folder or suffix "
                                   "with {}, or remove the others.",
                                   one.id, listOfNames(ids), option)};
}

/// a_L_mask.png
bool isMaskOfLeftImage(const std::string& id)
{
    return std::ranges::any_of(cutsOf(std::filesystem::path(id).stem().string()), [](const StemCut& cut) {
        return kindOfName(cut.affix) == PictureKind::Mask &&
               std::ranges::count(cutsOf(cut.rest), "L", &StemCut::affix) > 0;
    });
}

class Pairer {
public:
    Pairer(std::span<const std::string> pictures, MaskSign sign, const Options& options)
        : m_sign(sign)
        , m_wantedImages(options.text("input_column"))
        , m_wantedMasks(options.text("label_column"))
        , m_folders(readPictureFolders(pictures, m_wantedImages, m_wantedMasks))
        , m_hasLeftImages(sign == MaskSign::Affix && std::ranges::any_of(pictures, isMaskOfLeftImage))
    {
        const auto isWantedFolder = [](const auto& folder) {
            return folder.second.isWanted && folder.second.kind == PictureKind::Image;
        };
        // imageName() may give a word that is no folder's whole name.
        m_takesAnyImage = m_wantedImages.empty() || (kindOfName(m_wantedImages.text()) == PictureKind::Image &&
                                                     std::ranges::none_of(m_folders, isWantedFolder));
        for (const std::string& id : pictures) {
            add(id);
        }
        std::ranges::set_intersection(placesOf(m_images), placesOf(m_masks), std::back_inserter(m_shared));
        for (const Picture& image : m_images) {
            m_imagesByKey[keyOf(image, image.stem)].push_back(&image);
        }
        // A whole name counts before a part of one: a.jpg before a_raw.jpg.
        std::unordered_map<std::string, std::vector<const Picture*>> byPart;
        for (const Picture& image : m_images) {
            for (const StemCut& cut : image.cuts) {
                byPart[keyOf(image, cut.rest)].push_back(&image);
            }
        }
        m_imagesByKey.merge(byPart);
    }

    Pairing run() &&
    {
        for (const Picture& mask : m_masks) {
            findImage(mask);
        }
        std::vector<const Draft*> drafts;
        drafts.reserve(m_drafts.size());
        for (const auto& [name, draft] : m_drafts) {
            drafts.push_back(&draft);
        }
        std::ranges::stable_sort(drafts, std::ranges::greater{}, [&](const Draft* draft) { return rankOf(*draft); });
        if (drafts.empty() || !(m_wantedMasks.empty() || isWanted(*drafts.front()))) {
            return {};
        }

        Pairing pairing{.byFolder = m_sign == MaskSign::Folder, .problems = drafts.front()->problems};
        std::vector<Problem> ofOthers;
        for (const Draft* draft : drafts) {
            pairing.sets.push_back(setOf(*draft, pairing.sets.empty() ? pairing.problems : ofOthers));
        }
        if (pairing.sets.front().pairs.empty()) {
            pairing.sets.clear();
        } else {
            pairing.imageName = imageName(*drafts.front()->masks.begin()->first);
            reportUnpaired(*drafts.front(), pairing.problems);
        }
        return pairing;
    }

private:
    bool marksMask(const StemCut& cut) const
    {
        return (cut.affix == "L" && !m_hasLeftImages) || kindOfName(cut.affix) == PictureKind::Mask ||
               m_wantedMasks.hasAffix(cut.affix);
    }

    void add(std::string_view id)
    {
        const std::string_view folder = folderOfFile(id);
        const std::string_view name = id.substr(folder.size());
        Picture picture{.id = id, .folder = &m_folders.at(folder), .stem = composed(name.substr(0, name.rfind('.')))};
        picture.cuts = cutsOf(picture.stem);
        const auto marks = [&](const StemCut& cut) { return marksMask(cut); };
        bool isMask = picture.folder->kind == PictureKind::Mask;
        if (m_sign == MaskSign::Affix) {
            isMask = std::ranges::any_of(picture.cuts, marks);
        } else if (m_sign == MaskSign::Extension) {
            isMask = caseless(name).ends_with(".png");
        }
        if (isMask) {
            std::erase_if(picture.cuts, [&](const StemCut& cut) { return m_sign != MaskSign::Folder && !marks(cut); });
            m_masks.push_back(std::move(picture));
            return;
        }
        const auto isNamed = [&](const StemCut& cut) { return m_wantedImages.hasAffix(cut.affix); };
        std::erase_if(picture.cuts,
                      [&](const StemCut& cut) { return kindOfName(cut.affix) != PictureKind::Image && !isNamed(cut); });
        if (std::ranges::any_of(picture.cuts, isNamed) || picture.folder->isWanted || m_takesAnyImage) {
            m_images.push_back(std::move(picture));
        }
    }

    static std::set<std::string> placesOf(const std::vector<Picture>& pictures)
    {
        std::set<std::string> places;
        for (const Picture& picture : pictures) {
            places.insert(picture.folder->places.begin(), picture.folder->places.end());
        }
        return places;
    }

    /// A folder is a part of it if both sides have one of that name, so that no scene takes another's masks.
    std::string keyOf(const Picture& picture, std::string_view stem) const
    {
        std::vector<std::string_view> places;
        for (const std::string& place : picture.folder->places) {
            if (std::ranges::binary_search(m_shared, place) && std::ranges::count(places, place) == 0) {
                places.emplace_back(place);
            }
        }
        std::ranges::sort(places);
        return fmt::format("{}/{}", fmt::join(places, "/"), caseless(stem));
    }

    /// Empty unless the folder is marked as of that kind.
    std::string nameOf(const PictureFolder& folder, PictureKind kind) const
    {
        if (folder.kind != kind) {
            return {};
        }
        return folder.isWanted ? withoutPlaces(folder.marker) : withoutPlaces(folder.marker, m_shared);
    }

    std::string imageName(const Picture& image) const
    {
        const std::string name = m_wantedImages.empty() || image.folder->isWanted
                                     ? nameOf(*image.folder, PictureKind::Image)
                                     : m_wantedImages.text();
        return name.empty() ? "image" : name;
    }

    Draft& draftOf(const Picture& mask, const std::string& affix)
    {
        std::string name = m_sign == MaskSign::Folder ? nameOf(*mask.folder, PictureKind::Mask) : "";
        name += name.empty() || affix.empty() ? affix : '/' + affix;
        name = name.empty() ? std::string(MasksByExtension) : name;
        return m_drafts.try_emplace(looseName(name), Draft{.name = name, .folder = mask.folder, .affix = affix})
            .first->second;
    }

    /// The least is the likeliest. Folders of other names, such as leftImg8bit and rightImg8bit, go by the alphabet.
    auto rankOf(const Picture& image) const
    {
        const auto isNamed = [&](const StemCut& cut) { return m_wantedImages.hasAffix(cut.affix); };
        return std::tuple(!image.folder->isWanted, std::ranges::none_of(image.cuts, isNamed),
                          image.folder->kind != PictureKind::Image, nameOf(*image.folder, PictureKind::Image));
    }

    void findImage(const Picture& mask)
    {
        std::vector<StemCut> cuts{{.rest = mask.stem}};
        cuts.insert(cuts.end(), mask.cuts.begin(), mask.cuts.end());
        const auto cut = std::ranges::find_if(
            cuts, [&](const StemCut& each) { return m_imagesByKey.contains(keyOf(mask, each.rest)); });
        if (cut == cuts.end()) {
            m_loneMasks.push_back(&mask);
            return;
        }
        std::vector<const Picture*> images = m_imagesByKey.at(keyOf(mask, cut->rest));
        if (images.size() > 1) {
            const auto rank = [&](const Picture* image) { return rankOf(*image); };
            const auto best = rank(std::ranges::min(images, {}, rank));
            std::erase_if(images, [&](const Picture* image) { return rank(image) != best; });
        }
        Draft& draft = draftOf(mask, cut->affix);
        if (images.size() == 1) {
            draft.masks[images.front()].push_back(&mask);
        } else {
            draft.problems.push_back(ambiguous(mask, images, "input_column"));
            m_inDoubt.insert(images.begin(), images.end());
        }
    }

    bool isWanted(const Draft& draft) const
    {
        return (m_sign == MaskSign::Folder && draft.folder->isWanted) || m_wantedMasks.hasAffix(draft.affix) ||
               m_wantedMasks.hasAffix(draft.name) || isExactly(draft);
    }

    bool isExactly(const Draft& draft) const { return looseName(draft.name) == looseName(m_wantedMasks.text()); }

    /// The greatest is the likeliest.
    std::tuple<bool, bool, bool, bool, std::size_t> rankOf(const Draft& draft) const
    {
        const auto isForSideProducts = [&](const std::string& place) {
            return isSideProduct(place) && !std::ranges::binary_search(m_shared, place);
        };
        const bool isAside = isSideProduct(draft.folder->marker + ' ' + draft.affix) ||
                             std::ranges::any_of(draft.folder->places, isForSideProducts);
        return {isExactly(draft), m_wantedMasks.hasAffix(draft.affix), isWanted(draft), !isAside, draft.masks.size()};
    }

    static MaskSet setOf(const Draft& draft, std::vector<Problem>& problems)
    {
        MaskSet set{.name = draft.name};
        for (const auto& [image, masks] : draft.masks) {
            if (masks.size() > 1) {
                problems.push_back(ambiguous(*image, masks, "label_column"));
                continue;
            }
            const std::string& split = image->folder->split;
            set.pairs.push_back({.image = std::string(image->id),
                                 .mask = std::string(masks.front()->id),
                                 .split = split.empty() ? masks.front()->folder->split : split});
        }
        return set;
    }

    /// Pictures in folders of other kinds, such as figures, were never meant to pair.
    void reportUnpaired(const Draft& chosen, std::vector<Problem>& problems) const
    {
        const auto kindOf = [](const PictureFolder& folder) { return looseName(withoutPlaces(folder.marker)); };
        std::set<std::string> kinds;
        for (const auto& [image, masks] : chosen.masks) {
            kinds.insert({kindOf(*image->folder), kindOf(*masks.front()->folder)});
        }
        for (const Picture& image : m_images) {
            if (!chosen.masks.contains(&image) && !m_inDoubt.contains(&image) &&
                kinds.contains(kindOf(*image.folder))) {
                problems.push_back({.kind = std::string(UnpairedImage),
                                    .item = std::string(image.id),
                                    .message = fmt::format("{} has no mask, so it is left out.", image.id)});
            }
        }
        for (const Picture* mask : m_loneMasks) {
            if (kinds.contains(kindOf(*mask->folder))) {
                problems.push_back({.kind = "unpaired_mask",
                                    .item = std::string(mask->id),
                                    .message = fmt::format("{} has no image, so it is left out.", mask->id)});
            }
        }
    }

    MaskSign m_sign;
    WantedNames m_wantedImages;
    WantedNames m_wantedMasks;
    PictureFolders m_folders;
    bool m_hasLeftImages; ///< L then marks no mask
    bool m_takesAnyImage = true;
    std::vector<Picture> m_images;
    std::vector<Picture> m_masks;
    std::vector<std::string> m_shared; ///< the places that both have, sorted
    std::unordered_map<std::string, std::vector<const Picture*>> m_imagesByKey;
    std::map<std::string, Draft, NaturalOrder> m_drafts;
    std::vector<const Picture*> m_loneMasks;
    std::set<const Picture*> m_inDoubt; ///< images
};

} // namespace

Pairing pairPictures(std::span<const std::string> pictures, const Options& options)
{
    Pairing none;
    for (const MaskSign sign : {MaskSign::Folder, MaskSign::Affix, MaskSign::Extension}) {
        Pairing pairing = Pairer(pictures, sign, options).run();
        if (!pairing.sets.empty()) {
            return pairing;
        }
        if (none.problems.empty()) {
            none.problems = std::move(pairing.problems);
        }
    }
    return none;
}

} // namespace headroom
