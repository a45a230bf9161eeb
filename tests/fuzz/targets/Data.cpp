#include "tests/fuzz/targets/Data.h"

#include "audio/WavWriter.h"
#include "data/FileTree.h"
#include "data/OpenDataset.h"
#include "data/annotations/Hearing.h"
#include "data/images/ClassNameFiles.h"
#include "data/images/ImageData.h"
#include "image/ImageFile.h"
#include "tests/fuzz/targets/Targets.h"

namespace headroom::fuzz {
namespace {

/// Four seconds of silence, but for the last samples, which tell it from the others.
void writeSound(const Reading& input, const std::string& name)
{
    static const std::string silence = [&] {
        const std::filesystem::path file = input.folder().parent_path() / "silence.wav";
        writeWav(file, {.samples = std::vector<float>(16'000), .sampleRate = 4'000});
        return bytesOfFile(file);
    }();
    const std::string mark = std::to_string(std::hash<std::string>{}(name));
    input.write(name, silence.substr(0, silence.size() - mark.size()) + mark);
}

/// It serves as an image and as a mask of three classes.
void writePicture(const Reading& input, const std::string& name)
{
    constexpr std::array<Rgb, 3> Colours{{{0, 0, 0}, {255, 0, 0}, {0, 0, 255}}};
    Mask mask{.size = {.width = 8, .height = 4}};
    for (std::size_t digits = std::hash<std::string>{}(name); std::ssize(mask.labels) < mask.size.pixels();) {
        mask.labels.push_back(static_cast<PixelLabel>(digits % Colours.size()));
        digits /= Colours.size();
    }
    input.write(name, encodeMask(mask, Colours));
}

Options optionsOf(const Reading& input)
{
    const std::string_view text = input.content(".options");
    const Json given = parseJson(text.empty() ? "{}" : text, ".options");
    Options options;
    for (const auto& [name, value] : given.items()) {
        options.set(name, value);
    }
    // No input names a place outside its folder. With .table, it names the one of its files to open.
    options.unset("eval_data");
    options.unset("class_names");
    const std::string table(input.content(".table"));
    options.set("data", (input.files().contains(table) ? input.folder() / table : input.folder()).string());
    return options;
}

} // namespace

void useDataset(const Dataset& dataset)
{
    constexpr std::int64_t MostRead = 2;

    for (const Entry& entry : dataset.entries) {
        const auto isClass = [&](int label) { return label >= 0 && label < std::ssize(dataset.classes); };
        require(std::ranges::all_of(entry.labels(), isClass), "every label is a class");
    }
    require(infoOf(dataset.task).segments == (dataset.images != nullptr), "segmentation, and only that, has images");
    dataset.classCounts(Split::Train);
    unheardCalls(dataset.profile(), {.sampleRate = 2'000});
    for (std::int64_t row = 0; row < std::min(std::ssize(dataset.entries), MostRead); ++row) {
        dataset.textsOf(row);
        if (dataset.images) {
            maskOf(dataset, row);
        } else if (dataset.reader) {
            dataset.read(row, {.seconds = 0.1});
        }
    }
}

void makeUpMedia(const Reading& input)
{
    for (const auto& [name, content] : input.files()) {
        if (hasAudioExtension(name)) {
            writeSound(input, name);
        } else if (hasImageSuffix(name)) {
            writePicture(input, name);
        }
    }
}

void readDataset(Reading& input)
{
    input.attempt([&] { useDataset(openDataset(optionsOf(input), DataUse::Training, {})); });
}

void readTables(Reading& input)
{
    makeUpMedia(input);
    readDataset(input);
}

void readAnnotations(Reading& input)
{
    // A data set keeps quiet about a file of names that it cannot use, and reads only the likeliest.
    for (const auto& file : input.files()) {
        if (isNamedForClasses(file.first)) {
            input.attempt([&] { parseClassNames(file.second, file.first); });
        }
    }
    makeUpMedia(input);
    readDataset(input);
}

} // namespace headroom::fuzz
