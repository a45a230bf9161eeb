#pragma once

#include "data/images/ImageData.h"
#include "tests/support/Corpus.h"
#include "tests/support/Pictures.h"

#include <fmt/ranges.h>

#include <QStringList>

#include <algorithm>

namespace headroom::test {

using MaskValues = std::vector<std::uint32_t>;

/// A scratch folder of tiny images, no two alike, and of their masks.
class Album : public Corpus {
public:
    static constexpr ImageSize Size{.width = 24, .height = 8};

    void addImage(const std::filesystem::path& file, ImageSize size = Size)
    {
        ++m_images;
        writeImage(path() / file, plainImage(size, {static_cast<std::uint8_t>(m_images * 9), 90, 200}));
    }

    void addMask(const std::filesystem::path& file, const MaskValues& values = {0, 1},
                 MaskPng kind = MaskPng::Grey) const
    {
        writeMask(path() / file, stripedMask(Size, values), kind);
    }

    /// images/NAME.jpg and masks/NAME.png
    void addPairWith(const std::string& name, const RawMask& mask, MaskPng kind = MaskPng::Grey)
    {
        addImage("images/" + name + ".jpg", mask.size);
        writeMask(path() / "masks" / (name + ".png"), mask, kind);
    }

    void addPair(const std::string& name, const MaskValues& values = {0, 1}, MaskPng kind = MaskPng::Grey)
    {
        addPairWith(name, stripedMask(Size, values), kind);
    }

    /// With nothing held out.
    Dataset openWhole(const Options& options = {}) const { return open(options.overriddenBy({{"eval_fraction", 0}})); }

private:
    int m_images = 0;
};

/// "a.jpg>a.png b.jpg>b.png"
inline QString pairsOf(const Dataset& dataset)
{
    std::vector<std::string> pairs(dataset.entries.size());
    std::ranges::transform(dataset.entries, pairs.begin(), [](const Entry& each) { return each.id + '>' + each.mask; });
    return joined(pairs);
}

/// The labels of a mask's stripes from left to right: "0 1 -1".
inline QString stripesOf(const Dataset& dataset, std::int64_t row = 0)
{
    Mask mask = maskOf(dataset, row);
    mask.labels.resize(mask.size.width);
    mask.labels.erase(std::ranges::unique(mask.labels).begin(), mask.labels.end());
    return QString::fromStdString(fmt::to_string(fmt::join(mask.labels, " ")));
}

inline QString kindsOf(const Dataset& dataset)
{
    std::vector<std::string> kinds(dataset.problems.size());
    std::ranges::transform(dataset.problems, kinds.begin(), &Problem::kind);
    return joined(kinds);
}

} // namespace headroom::test
