#include "formats/Cells.h"

#include "core/OptionValue.h"

namespace headroom {

std::string asInertText(const std::string& text)
{
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0 && !readNumber(text);
    return looksLikeFormula ? "'" + text : text;
}

std::string csvCell(const std::string& text)
{
    std::string cell = asInertText(text);
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) {
        return cell;
    }
    for (std::size_t at = cell.find('"'); at != std::string::npos; at = cell.find('"', at + 2)) {
        cell.insert(at, 1, '"');
    }
    return '"' + cell + '"';
}

} // namespace headroom
