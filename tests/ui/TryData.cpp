#include "tests/ui/TryData.h"

#include "audio/WavWriter.h"
#include "image/ImageFile.h"
#include "tests/support/FileContent.h"
#include "tests/support/Sounds.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom::test {

Waveform soundOf(std::uint64_t seed, double seconds, const std::map<int, double>& tones)
{
    Waveform sound = noise(seed, seconds);
    std::ranges::transform(sound.samples, sound.samples.begin(), [](float sample) { return sample / 20; });
    for (const auto& [start, hertz] : tones) {
        const auto part = sound.samples.begin() + (std::ptrdiff_t{start} * sound.sampleRate);
        const Waveform call = tone(hertz, 1);
        std::ranges::transform(call.samples, std::span(part, call.samples.size()), part, std::plus());
    }
    return sound;
}

Json toneJob(const ScratchFolder& scratch)
{
    std::string table = "file,label\n";
    for (int clip = 0; clip < 36; ++clip) {
        const int kind = clip % 3;
        const std::map<int, double> tones{{0, (kind == 0 ? 600 : 3000) + clip}};
        writeSound(scratch / fmt::format("tones/{}.wav", clip),
                   {kind == 2 ? soundOf(clip, 1) : soundOf(clip, 1, tones)});
        table += fmt::format("{}.wav,{}\n", clip, std::array{Formula, Markup, "hiss"}.at(kind));
    }
    return {{"data", scratch.write("tones/metadata.csv", table).string()},
            {"background_label", "hiss"},
            {"max_seconds", 0.5},
            {"batch_size", 9},
            {"max_steps", 60},
            {"eval_steps", 30},
            {"save_steps", 30},
            {"augment", false},
            {"device", "cpu"},
            {"threads", 1}};
}

Json pictureJob(const ScratchFolder& scratch)
{
    constexpr ImageSize Size{.width = 48, .height = 32};
    for (int number = 0; number < 8; ++number) {
        Image image{.size = Size};
        Mask mask{.size = Size};
        for (int pixel = 0; pixel < Size.pixels(); ++pixel) {
            mask.labels.push_back(pixel % Size.width > 12 + (3 * number) ? 1 : 0);
            image.rgb.insert(image.rgb.end(), 3, mask.labels.back() == 1 ? 220 : 40);
        }
        scratch.write(fmt::format("halves/images/{}.png", number), encodeImage(image));
        scratch.write(fmt::format("halves/masks/{}.png", number),
                      encodeMask(mask, std::array{Rgb{200, 60, 60}, Rgb{60, 60, 200}}));
    }
    const char* config = R"({"model_type": "segformer", "hidden_sizes": [8, 8, 8, 8], "depths": [1, 1, 1, 1],
                             "num_attention_heads": [1, 1, 1, 1], "decoder_hidden_size": 8})";
    return {{"data", (scratch / "halves").string()},
            {"model", scratch.write("tiny-segformer/config.json", config).parent_path().string()},
            {"from_scratch", true},
            {"image_size", 64},
            {"batch_size", 3},
            {"max_steps", 30},
            {"learning_rate", 0.01},
            {"augment", false},
            {"device", "cpu"},
            {"threads", 1}};
}

void writeRepeated(const fs::path& file, const Waveform& sound, int times)
{
    writeWav(file, sound);
    const std::string once = contentOf(file);
    const std::size_t start = once.size() - (2 * sound.samples.size());
    const auto bytes = static_cast<std::uint32_t>(2 * sound.samples.size() * times);
    std::string header = once.substr(0, start);
    qToLittleEndian(static_cast<std::uint32_t>(bytes + start - 8), &header[4]);
    qToLittleEndian(bytes, &header[start - 4]);
    std::ofstream stream(file, std::ios::binary);
    stream << header;
    for (int time = 0; time < times; ++time) {
        stream << std::string_view(once).substr(start);
    }
}

} // namespace headroom::test
