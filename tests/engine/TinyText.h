#pragma once

#include "audio/Waveform.h"
#include "metrics/OutputFile.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"

#include <QString>

#include <filesystem>
#include <string>
#include <vector>

namespace headroom::test {

/// Adds a `name` column with a row for each tiny model of text or transcription.
void addTextModelRows();

/// Writes one of those, with its tokenizer and seeded weights, to the folder `model`.
std::filesystem::path tinyTextModel(const QString& name, const ScratchFolder& scratch, const Json& configChanges = {});

using TextPair = std::pair<std::string, std::string>;

/// A table with the columns `en` and `de`, or with a `label`, `text` and `label`.
std::filesystem::path writePairs(const ScratchFolder& scratch, const std::vector<TextPair>& pairs,
                                 const std::string& name = "pairs", bool labelled = false);

struct Utterance {
    Utterance(std::string said, double length = 0.5)
        : transcript(std::move(said))
        , seconds(length)
    {
    }

    /// A tone of its own for each letter.
    Waveform sound() const;

    std::string transcript;
    double seconds;
};

/// A folder of clips, named by their places and with a .txt beside each.
std::filesystem::path writeSpeech(const ScratchFolder& scratch, const std::vector<Utterance>& clips,
                                  const std::string& name = "speech");

/// For training a model on a few examples of its task, which it can learn by heart, into the folder `run`. It is scored
/// on a copy of them.
Options tinyTextRun(const QString& name, const ScratchFolder& scratch, const Options& changes = {},
                    const Json& configChanges = {});

RunOutline outlineOf(const Options& options);
/// What the run's last checkpoint wrote in its evaluation, in the order of the data.
std::vector<WrittenOutput> outputsOf(const std::filesystem::path& run);
std::vector<Prediction> predictTexts(const Options& options, const std::vector<std::string>& texts);
/// The titles and details of all of a run's notices, a line each.
std::string noticesOf(const std::filesystem::path& run);

} // namespace headroom::test
