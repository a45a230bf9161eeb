#pragma once

#include "audio/Decoder.h"
#include "core/Engine.h"
#include "core/Job.h"
#include "data/Example.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

struct ImageData;

/// Unused examples are in the data but in neither part of this run: a test split beside a validation split, or those
/// past `max_train_samples`.
enum class Split : std::uint8_t { Train, Validation, Unused };

/// What an example is, of the file that holds it.
enum class Portion : std::uint8_t {
    File,
    Window,
    Row,  ///< of a Parquet shard, with its sound or its image
    Line, ///< of any table or text file, and with no sound
};

/// One usable example in the index.
struct Entry {
    /// Stable: its file's path from the data set's root, with forward slashes. A window or a row adds `#` and its
    /// place.
    std::string id;
    std::int64_t block = 0; ///< examples of one block are read together
    int label = 0;          ///< into Dataset::classes
    Split split = Split::Train;
    std::string splitName; ///< as `inspect` counts it: "train", "validation", "test", "unused"
    std::string group;     ///< examples of one group are never parted; empty for none
    std::string fold;
    AudioInfo audio; ///< of the example alone
    Portion portion = Portion::File;
    bool estimated = false;       ///< it is streamed and has not been read, so `audio` is that of another like it
    int source = 0;               ///< which entry of `data` it came from
    std::int64_t start = 0;       ///< a window's first frame, or a row's place in its shard
    std::uint64_t digest = 0;     ///< of a row's bytes, if they have been read; a frozen index has none
    std::vector<int> otherLabels; ///< with several labels a clip, those after `label`, rising
    std::int64_t textPlace = -1;  ///< in Dataset::texts; negative if it has no text
    std::int64_t textBytes = 0;   ///< of its input and target together
    ImageSize image;              ///< upright. An image's labels are the classes in its mask.
    std::string mask;             ///< the id of its mask's file; empty if it has none, or a row holds it

    /// The id of the file that holds it.
    std::string_view file() const;
    /// `label` and `otherLabels`; empty if it has none.
    std::vector<int> labels() const;
};

/// A stretch of a recording that someone has marked.
struct Annotation {
    double start = 0; ///< seconds
    double end = 0;
    double lowFrequency = 0;  ///< Hz
    double highFrequency = 0; ///< Hz; 0 if it has no band
    std::string label;
};

/// By the id of their recording, each in order of time.
using Annotations = std::map<std::string, std::vector<Annotation>, std::less<>>;

struct Problem {
    std::string kind; ///< stable, in snake_case: "unreadable", "class_in_one_split", ...
    std::string item; ///< the file or class that it is about
    std::string message;
    Severity severity = Severity::Warning;
    std::vector<std::string> clips;   ///< the ids of the examples, if it is about several
    std::vector<std::string> classes; ///< likewise, the classes
};

/// Reads the examples behind an index. Threads may share one.
class BlockReader {
public:
    BlockReader() = default;
    virtual ~BlockReader() = default;
    BlockReader(const BlockReader&) = delete;
    BlockReader& operator=(const BlockReader&) = delete;

    /// The input of one entry; a request's times count from the entry's start. Throws BadInput that names it, or Failed
    /// if it is sound but cannot be reached.
    virtual Waveform read(const Entry& entry, const DecodeRequest& request) const = 0;
};

/// As `group_column` or `fold_column`, turns a guess off.
inline constexpr std::string_view NoColumn = "none";

/// Which column plays which part, whether named or guessed; empty for none. The values suit the options of these names.
struct ColumnRoles {
    std::string input;
    std::string label;
    std::string group;
    std::string fold;
    std::string namePattern;
    std::vector<std::string> evalFolds;
};

/// A data set's index, with its split made. Immutable once opened, so threads share it.
struct Dataset {
    std::string title;
    std::filesystem::path source; ///< the folder or table that `data` names first
    std::filesystem::path root;   ///< where the entries' ids start: see data/Location.h
    std::string layout;           ///< "class folders", "table", "file names"
    std::string splitMethod;      ///< in a few words: "by fold", "20% held out"
    bool synthetic = false;       ///< the demo
    /// A table's own, `folder`, the named groups of `name_pattern`, and the file name's `part1`, `part2`, ...
    std::vector<std::string> columns;
    /// For a preview: the values of `columns` for a few entries spread over the index, and which entries those are.
    std::vector<std::vector<std::string>> sampleRows;
    std::vector<std::int64_t> sampleEntries;
    ColumnRoles roles;
    std::vector<std::string> classes; ///< one map for every split, in natural order
    std::vector<Entry> entries;
    std::vector<Problem> problems;
    std::shared_ptr<const BlockReader> reader;
    bool multiLabel = false;
    std::string backgroundLabel;           ///< the class that stands for none of the others; empty if there is none
    Annotations annotations;               ///< a frozen index has none
    std::vector<std::string> sourceTitles; ///< for each entry of `data`
    /// Every label in the data, as it was before the edits and `classes`.
    std::vector<std::string> originalClasses;
    std::vector<std::string> excluded; ///< the ids that `exclude` took out
    /// A task that writes has no classes or labels, and only one that hears has `audio` and a reader.
    TaskKind task = TaskKind::AudioClassification;
    std::shared_ptr<const TextStore> texts; ///< null for a task that has none
    std::string inputLanguage;              ///< as TextProfile's
    std::string targetLanguage;
    std::shared_ptr<const ImageData> images; ///< null but for segmentation; see data/images/ImageData.h

    std::vector<std::int64_t> rowsOf(Split split) const;
    /// Examples of each class. One with several labels counts for each.
    std::vector<std::int64_t> classCounts(Split split) const;
    double audioSeconds() const;
    std::int64_t problemCount(std::string_view kind) const;
    DataProfile profile() const;

    /// Both are empty for an example that has none.
    Texts textsOf(std::int64_t row) const;
    /// Never throws for a bad file: the input is then Unreadable.
    Example read(std::int64_t row, const DecodeRequest& request) const;
};

} // namespace headroom
