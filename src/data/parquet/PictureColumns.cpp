#include "data/parquet/PictureColumns.h"

#include "data/Names.h"
#include "data/images/PictureWords.h"

#include <algorithm>

namespace headroom {
namespace {

std::optional<SoundColumns> partsOf(const Shard& shard, const PictureColumn* column)
{
    return column == nullptr ? std::nullopt : ShardSchema(shard.footer()).soundAt(column->place);
}

/// The first of the highest rank, other than `other`.
template <typename Rank>
const PictureColumn* bestOf(const std::vector<PictureColumn>& columns, const PictureColumn* other, const Rank& rank)
{
    const PictureColumn* best = nullptr;
    for (const PictureColumn& column : columns) {
        if (&column != other && (best == nullptr || rank(column) > rank(*best))) {
            best = &column;
        }
    }
    return best;
}

} // namespace

PictureColumns::PictureColumns(const Shard& shard)
    : m_location(shard.location())
{
    const ShardSchema schema(shard.footer());
    for (int place = 0; const ShardColumn& column : shard.footer().columns) {
        const std::string name = structOf(column.name);
        const std::string type = schema.featureOf(name);
        if (column.kind == ShardColumn::Kind::Bytes && !column.isList &&
            (type == "Image" || ((type.empty() || type == "Value") && !soundsLikeSound(name)))) {
            m_columns.push_back({.name = name, .place = place});
        }
        m_names.push_back(column.name);
        ++place;
    }
}

bool PictureColumns::suggestSegmentation(const Options& options) const
{
    if (m_columns.size() < 2) {
        return false;
    }
    const std::string label = options.text("label_column");
    const auto isOtherColumn = [&](const std::string& name) { return looseName(name) == looseName(label); };
    return named(label) != nullptr || (std::ranges::none_of(m_names, isOtherColumn) &&
                                       kindOfName(likeliestMasks(nullptr)->name) == PictureKind::Mask);
}

std::pair<PictureColumn, PictureColumn> PictureColumns::choose(const Options& options) const
{
    for (const char* option : {"input_column", "label_column"}) {
        if (options.isSet(option) && named(options.text(option)) == nullptr) {
            throw badInput("{} is \"{}\", but {} has no such column of pictures. It has {}.", option,
                           options.text(option), m_location, listOfNames(m_names));
        }
    }
    const PictureColumn* images = named(options.text("input_column"));
    const PictureColumn* masks = named(options.text("label_column"));
    masks = masks == nullptr ? likeliestMasks(images) : masks;
    images = images == nullptr ? likeliestImages(masks) : images;
    if (images == nullptr || masks == nullptr || images == masks) {
        throw badInput("{} needs a column of images and another of masks, each with the bytes of PNG or JPEG files. It "
                       "has {}.",
                       m_location, listOfNames(m_names));
    }
    const auto marked = [](PictureColumn column, const PictureColumn* usual) {
        column.unusualPlace = column.place == usual->place ? std::nullopt : std::optional(column.place);
        return column;
    };
    const PictureColumn* usual = likeliestMasks(nullptr);
    return {marked(*images, likeliestImages(usual)), marked(*masks, usual)};
}

std::optional<SoundColumns> PictureColumns::usualImages(const Shard& shard)
{
    const PictureColumns columns(shard);
    return partsOf(shard, columns.likeliestImages(columns.likeliestMasks(nullptr)));
}

std::optional<SoundColumns> PictureColumns::usualMasks(const Shard& shard)
{
    const PictureColumns columns(shard);
    return partsOf(shard, columns.likeliestMasks(nullptr));
}

const PictureColumn* PictureColumns::named(const std::string& name) const
{
    const auto found = std::ranges::find_if(
        m_columns, [&](const PictureColumn& column) { return looseName(column.name) == looseName(structOf(name)); });
    return found == m_columns.end() ? nullptr : &*found;
}

const PictureColumn* PictureColumns::likeliestMasks(const PictureColumn* other) const
{
    return bestOf(m_columns, other, [&](const PictureColumn& column) {
        return std::tuple(kindOfName(column.name) == PictureKind::Mask, !isSideProduct(column.name),
                          &column != &m_columns.front());
    });
}

const PictureColumn* PictureColumns::likeliestImages(const PictureColumn* other) const
{
    return bestOf(m_columns, other,
                  [](const PictureColumn& column) { return kindOfName(column.name) == PictureKind::Image; });
}

} // namespace headroom
