#pragma once

#include "data/Dataset.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// UTF-8 in form C, with a line feed for every kind of line end. Finds the encoding.
std::string plainText(std::string bytes);

/// The same, of a file. Throws BadInput that names it if it is too large, or no text.
std::string readTableText(const std::filesystem::path& file);

/// For texts to learn from, which stay as they are written but for the line ends. A stray byte does not change how the
/// rest is read, and is added to `problems`. `name` is the file's path from `root`. Throws as readTableText() does.
std::string readWrittenText(const std::filesystem::path& root, const std::string& name, std::vector<Problem>& problems);

/// With each byte that is not part of a UTF-8 character read as Windows-1252.
std::string repairedUtf8(std::string_view bytes);

/// The first bytes of a file; none if it cannot be read.
std::string startOf(const std::filesystem::path& file);
/// Whether it starts as text does, in any encoding.
bool looksLikeText(const std::filesystem::path& file);

/// Each without the spaces around it, and the empty ones too.
std::vector<std::string_view> linesOf(std::string_view text);

std::string_view withoutSpaces(std::string_view text);

} // namespace headroom
