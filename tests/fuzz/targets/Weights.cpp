#include "formats/TensorSource.h"
#include "system/Folders.h"
#include "tests/fuzz/targets/Targets.h"

#include <fmt/format.h>

// A length or a checksum in a container would refuse nearly every change to what it holds. So an input may give the
// parts instead, and the container is made around them.

namespace headroom::fuzz {
namespace {

std::string littleEndian(std::uint64_t number, std::size_t bytes)
{
    return {reinterpret_cast<const char*>(&number), bytes};
}

/// Of the files under archive/, stored, and without checksums, which torch.save too can leave out.
std::string zipOf(const Files& files)
{
    std::string entries;
    std::string directory;
    std::uint64_t count = 0;
    for (const auto& [name, content] : files) {
        if (name.starts_with("archive/")) {
            const std::string sizes = fmt::format("{0}{1}{1}{2}", std::string(14, '\0'),
                                                  littleEndian(content.size(), 4), littleEndian(name.size(), 4));
            directory +=
                fmt::format("PK\1\2..{}{}{}{}", sizes, std::string(10, '\0'), littleEndian(entries.size(), 4), name);
            entries += fmt::format("PK\3\4{}{}{}", sizes, name, content);
            ++count;
        }
    }
    return fmt::format("{0}{1}PK\5\6{2}{2}{3}{3}{4}{5}{2}", entries, directory, littleEndian(0, 2),
                       littleEndian(count, 2), littleEndian(directory.size(), 4), littleEndian(entries.size(), 4));
}

void readWeights(Reading& input)
{
    input.attempt([&] {
        const auto weights = openModelWeights(input.folder());
        const std::int64_t stored = folderBytes(input.folder());
        for (std::size_t index = 0; const TensorInfo& tensor : weights->tensors()) {
            require(tensor.bytes() <= stored, "no tensor is larger than its file");
            std::vector<std::byte> bytes(tensor.bytes());
            weights->read(index++, bytes);
        }
    });
}

} // namespace

void readSafetensors(Reading& input)
{
    if (const std::string_view header = input.content("header.json"); !header.empty()) {
        input.write("model.safetensors",
                    fmt::format("{}{}{}", littleEndian(header.size(), 8), header, input.content("data")));
    }
    readWeights(input);
}

void readTorchFile(Reading& input)
{
    if (!input.content("archive/data.pkl").empty()) {
        input.write("pytorch_model.bin", zipOf(input.files()));
    }
    readWeights(input);
}

} // namespace headroom::fuzz
