#include "text/SentencePieceFile.h"

#include "core/Error.h"
#include "text/Unicode.h"

#include <sentencepiece_processor.h>

#include <algorithm>
#include <limits>

namespace headroom {
namespace {

std::uint64_t takeVarint(std::string_view& bytes)
{
    std::uint64_t value = 0;
    for (int shift = 0; !bytes.empty() && shift < 64; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        value |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return value;
}

Error damagedModel(std::string_view origin)
{
    return badInput("{} is not a SentencePiece model, or is damaged.", origin);
}

/// The bytes of each field `number` in a Protocol Buffers message. The library has no call for two things that are
/// needed, and its generated header would bring Protocol Buffers and Abseil into the build.
std::vector<std::string_view> fieldsOf(std::string_view message, std::uint64_t number, std::string_view origin)
{
    std::vector<std::string_view> fields;
    while (!message.empty()) {
        const std::uint64_t tag = takeVarint(message);
        // The library would read on through a group or an overlong tag, and so find fields that were never checked.
        if (tag > std::numeric_limits<std::uint32_t>::max() || (tag % 8 > 2 && tag % 8 != 5)) {
            throw damagedModel(origin);
        }
        std::uint64_t length = tag % 8 == 1 ? 8 : 4;
        if (tag % 8 == 0) {
            std::string_view rest = message;
            takeVarint(rest);
            length = message.size() - rest.size();
        } else if (tag % 8 == 2) {
            length = takeVarint(message);
        }
        const std::string_view field = message.substr(0, length);
        message.remove_prefix(field.size());
        if (tag / 8 == number) {
            fields.push_back(field);
        }
    }
    return fields;
}

std::string_view fieldOf(std::string_view message, std::uint64_t number, std::string_view origin)
{
    const std::vector<std::string_view> fields = fieldsOf(message, number, origin);
    return fields.empty() ? std::string_view() : fields.back();
}

std::optional<CharacterMap> characterMapIn(std::string_view model, int specField, std::string_view origin)
{
    constexpr int PrecompiledCharsmap = 2;
    std::optional<CharacterMap> map;
    for (const std::string_view spec : fieldsOf(model, specField, origin)) {
        if (const std::string_view compiled = fieldOf(spec, PrecompiledCharsmap, origin); !compiled.empty()) {
            map.emplace(compiled, origin);
        }
    }
    return map;
}

void require(const sentencepiece::util::Status& status)
{
    if (!status.ok()) {
        throw failure("SentencePiece failed: {}.", status.message());
    }
}

} // namespace

SentencePieceFile::SentencePieceFile(const TokenizerFiles& files, std::string_view name)
    : m_origin(files.pathOf(name))
    , m_processor(std::make_shared<sentencepiece::SentencePieceProcessor>())
{
    constexpr int NormalizerSpec = 3;
    constexpr int DenormalizerSpec = 5;
    const std::string model = files.read(name);
    // The library follows these tables unchecked, and a damaged one would crash it.
    characterMapIn(model, DenormalizerSpec, m_origin);
    m_characterMap = characterMapIn(model, NormalizerSpec, m_origin);
    // A piece that is half a character would cut a text there, and patterns trust theirs to be UTF-8.
    const auto isText = [](const Piece& piece) { return unicode::repaired(piece.text) == piece.text; };
    if (!m_processor->LoadFromSerializedProto(model).ok() || !std::ranges::all_of(pieces(), isText)) {
        throw damagedModel(m_origin);
    }
}

std::vector<std::string> SentencePieceFile::encode(std::string_view text) const
{
    std::vector<std::string> pieces;
    require(m_processor->Encode(text, &pieces));
    return pieces;
}

std::string SentencePieceFile::decode(std::span<const std::string_view> pieces) const
{
    std::string text;
    require(m_processor->Decode(std::vector(pieces.begin(), pieces.end()), &text));
    return text;
}

std::vector<SentencePieceFile::Piece> SentencePieceFile::pieces() const
{
    std::vector<Piece> all(m_processor->GetPieceSize());
    for (int id = 0; id < std::ssize(all); ++id) {
        all[id] = {.text = m_processor->IdToPiece(id), .score = m_processor->GetScore(id)};
    }
    return all;
}

std::vector<AddedToken> SentencePieceFile::symbols() const
{
    constexpr int Pieces = 1;
    constexpr int Text = 1;
    constexpr int Type = 3;
    constexpr int Control = 3;
    constexpr int UserDefined = 4;

    std::vector<AddedToken> all;
    const std::string model = m_processor->serialized_model_proto();
    for (const std::string_view piece : fieldsOf(model, Pieces, m_origin)) {
        std::string_view typeBytes = fieldOf(piece, Type, m_origin);
        if (const std::uint64_t type = takeVarint(typeBytes); type == Control || type == UserDefined) {
            all.push_back({.content = std::string(fieldOf(piece, Text, m_origin)), .isSpecial = type == Control});
        }
    }
    return all;
}

} // namespace headroom
