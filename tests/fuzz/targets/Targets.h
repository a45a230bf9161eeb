#pragma once

#include "tests/fuzz/targets/Reading.h"

#include <array>
#include <span>

namespace headroom::fuzz {

// Each puts an input through every parser of its kind, and uses what they accept.
void readSafetensors(Reading& input);
void readTorchFile(Reading& input);
void readTables(Reading& input);
void readAnnotations(Reading& input);
void readTokenizer(Reading& input);
void readRunFiles(Reading& input);
void readMedia(Reading& input);

struct Target {
    std::string_view name;
    void (*read)(Reading&);
    bool isBinary = false; ///< so it has no values that withAnotherValue() could find
};

inline std::span<const Target> targets()
{
    static constexpr auto All = std::to_array<Target>({
        {.name = "safetensors", .read = readSafetensors},
        {.name = "torch", .read = readTorchFile, .isBinary = true},
        {.name = "tables", .read = readTables},
        {.name = "annotations", .read = readAnnotations},
        {.name = "tokenizers", .read = readTokenizer},
        {.name = "runs", .read = readRunFiles},
        {.name = "media", .read = readMedia, .isBinary = true},
    });
    return All;
}

} // namespace headroom::fuzz
