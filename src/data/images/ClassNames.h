#pragma once

#include "core/Pixels.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

struct NamedClass {
    std::string name;
    std::uint32_t number = 0; ///< as the file gives it, or else its place there
    std::optional<Rgb> colour;
};

/// What a file such as classes.txt or id2label.json says.
struct ClassNames {
    std::string file;                ///< for messages
    std::vector<NamedClass> classes; ///< by rising number; empty for no file

    bool hasColours() const { return !classes.empty() && classes.front().colour.has_value(); }
};

/// Reads JSON, a table with a header, or a class a line: a name, with a number, a colour or both before or after it.
/// Either all have colours or none has. Throws BadInput that names `file`.
ClassNames parseClassNames(std::string bytes, const std::string& file);

ClassNames pascalVocNames();

/// "void", "unlabelled", "ignore" and their like.
bool isVoidName(std::string_view name);

} // namespace headroom
