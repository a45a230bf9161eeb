#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

// What people call their columns, as looseName() spells it, with the likeliest first.

namespace headroom {

inline constexpr auto FileColumnNames =
    std::to_array<std::string_view>({"file", "file name", "filename", "fname", "path", "filepath", "file path",
                                     "audio path", "audio filepath", "audio", "wav", "clip"});

/// A name comes before a number.
inline constexpr auto LabelColumnNames =
    std::to_array<std::string_view>({"label", "category", "class", "class name", "classname", "species", "labels",
                                     "tag", "tags", "target", "class id", "classid", "label id"});

inline constexpr auto GroupColumnNames =
    std::to_array<std::string_view>({"src file", "fsid", "speaker", "speaker id", "client id"});

inline constexpr auto TranscriptColumnNames =
    std::to_array<std::string_view>({"transcription", "transcript", "sentence", "text", "normalized text",
                                     "normalized transcription", "raw transcription", "raw text", "utterance text"});

// Of tables of texts.

inline constexpr auto InputColumnNames = std::to_array<std::string_view>(
    {"text",     "sentence", "input",        "inputs",  "input text",  "source text", "article",
     "document", "dialogue", "prompt",       "review",  "review text", "message",     "sms",
     "tweet",    "comment",  "comment text", "content", "body",        "utterance"});

inline constexpr auto TargetColumnNames =
    std::to_array<std::string_view>({"target text", "output", "outputs", "output text", "summary", "highlights",
                                     "translation", "completion", "response", "answer", "reference"});

/// Beside LabelColumnNames.
inline constexpr auto TextLabelColumnNames =
    std::to_array<std::string_view>({"sentiment", "intent", "topic", "emotion", "polarity", "class index"});

/// "de" for translation.de.
std::string_view lastKeyOf(std::string_view column);
bool isAmong(std::string_view name, std::span<const std::string_view> names);

/// The first of `columns` that has the likeliest of `names`, or else a nested key that ends in it. Empty for none.
std::string columnNamed(std::span<const std::string> columns, std::span<const std::string_view> names);

bool isFileColumnName(std::string_view name);
bool isLabelColumnName(std::string_view name);
/// Whether it is how row numbers are headed: by pandas, R or a person, or not at all, which gives column1.
bool isRowNumberName(std::string_view name);
/// Whether it is a usual name for the file or the label.
bool isFamiliarColumnName(std::string_view name);

} // namespace headroom
