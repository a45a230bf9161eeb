#pragma once

#include <string>
#include <string_view>

namespace headroom {

/// ISO 639's two or three letters, with a script or a region or neither: en, deu, hin_Deva, pt-BR. A pair, such as
/// en-de, is none. Some codes are also words (id, no, to), so a caller must weigh where it found one.
bool isLanguageCode(std::string_view text);

// These take a code or an English name.

/// Whatever the script and the region: en, eng, eng_Latn and English are the same. False if either is no language.
bool sameLanguage(std::string_view a, std::string_view b);

/// As M2M100 and Whisper spell it: de for deu_Latn. Three letters where there are not two; empty for no language.
std::string shortLanguageCode(std::string_view code);

/// As NLLB spells it: deu_Latn for de, zho_Hant for zh-TW. Empty for no language.
std::string scriptLanguageCode(std::string_view code);

} // namespace headroom
