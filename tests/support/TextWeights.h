#pragma once

#include "formats/Safetensors.h"

#include <array>
#include <string>

namespace headroom::test {

/// A safetensors file whose one tensor is `text`, so that a test can tell whose weights it has.
inline void writeTextAsWeights(const std::filesystem::path& file, std::string_view text)
{
    const std::array tensors{TensorInfo{.name = "text", .type = ElementType::UInt8, .shape = {std::ssize(text)}}};
    writeSafetensors(file, tensors, [&](std::size_t) { return std::as_bytes(std::span(text)); });
}

inline std::string textOfWeights(const std::filesystem::path& folder)
{
    const std::unique_ptr<TensorSource> weights = openModelWeights(folder);
    std::string text(weights->tensors().front().bytes(), '\0');
    weights->read(0, std::as_writable_bytes(std::span(text)));
    return text;
}

} // namespace headroom::test
