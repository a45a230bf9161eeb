#include "audio/Decoder.h"
#include "data/FileTree.h"
#include "data/parquet/Card.h"
#include "data/parquet/Glob.h"
#include "image/ImageFile.h"
#include "tests/fuzz/targets/Data.h"
#include "tests/fuzz/targets/Targets.h"

namespace headroom::fuzz {
namespace {

void readSound(std::span<const std::byte> bytes)
{
    const AudioInfo info = probeAudio(bytes, "sound");
    require(info.frames > 0 && info.channels > 0 && info.sampleRate > 0, "a sound has samples");
    decodeAudio(bytes, "sound", {.startSeconds = info.seconds() * 0.75, .seconds = 0.05});
}

void readPicture(std::span<const std::byte> bytes)
{
    // Far larger ones are allowed, and would only slow the fuzzer down.
    constexpr std::int64_t MostDecoded = 1 << 18;

    const ImageSize size = probeImage(bytes, "picture").size;
    if (size.pixels() <= MostDecoded) {
        require(decodeImage(bytes, "picture").size == size, "an image has the size that its header gave");
        require(decodeMask(bytes, "picture").size == size, "a mask has the size that its header gave");
    }
}

void readCard(std::string_view card)
{
    for (const CardSubset& subset : subsetsOfCard(card)) {
        for (const CardSplit& split : subset.splits) {
            for (const std::string& pattern : split.patterns) {
                matchesGlob(pattern, "data/en/train-00000-of-00001.parquet");
            }
        }
    }
}

} // namespace

void readMedia(Reading& input)
{
    if (const std::string_view sound = input.content("sound"); !sound.empty()) {
        input.attempt([&] { readSound(std::as_bytes(std::span(sound))); });
    }
    if (const std::string_view picture = input.content("picture"); !picture.empty()) {
        input.attempt([&] { readPicture(std::as_bytes(std::span(picture))); });
    }
    input.attempt([&] { readCard(input.content("README.md")); });
    if (std::ranges::any_of(input.files(), [](const auto& file) { return hasParquetExtension(file.first); })) {
        readDataset(input);
    }
}

} // namespace headroom::fuzz
