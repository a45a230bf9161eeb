#include "tests/support/TinyJobs.h"

#include "tests/support/Sounds.h"

#include <fmt/format.h>

#include <array>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

/// In English and in German.
using Phrase = std::pair<const char*, const char*>;

constexpr auto Subjects = std::to_array<Phrase>(
    {{"The owl", "Die Eule"}, {"A fox", "Ein Fuchs"}, {"My cat", "Meine Katze"}, {"The bear", "Der Bär"}});
constexpr auto Verbs = std::to_array<Phrase>({{"sleeps", "schläft"}, {"waits", "wartet"}, {"plays", "spielt"}});
constexpr auto Places =
    std::to_array<Phrase>({{"at home", "zu Hause"}, {"in the woods", "im Wald"}, {"by the lake", "am See"}});

fs::path writeAligned(const ScratchFolder& scratch, const fs::path& folder, std::string_view english,
                      std::string_view german)
{
    scratch.write(folder / "train.en", english);
    return scratch.write(folder / "train.de", german).parent_path();
}

fs::path writeSentences(const ScratchFolder& scratch, bool labelled)
{
    std::string table = "text,label\n";
    std::string english;
    std::string german;
    for (const Phrase& subject : Subjects) {
        for (const Phrase& verb : Verbs) {
            for (const Phrase& place : Places) {
                const std::string sentence = fmt::format("{} {} {}.", subject.first, verb.first, place.first);
                table += fmt::format("{},{}\n", sentence, verb.first);
                english += sentence + '\n';
                german += fmt::format("{} {} {}.\n", subject.second, verb.second, place.second);
            }
        }
    }
    return labelled ? scratch.write("verbs.csv", table) : writeAligned(scratch, "animals", english, german);
}

fs::path writeCommands(const ScratchFolder& scratch)
{
    constexpr std::array Words{"go", "up", "on", "no"};
    for (const char* first : Words) {
        for (const char* second : Words) {
            const std::string transcript = fmt::format("{} {}", first, second);
            Waveform sound = tone(0, 0);
            for (const char letter : transcript) {
                const Waveform part = tone(200 + (230 * (letter & 31)), 0.12);
                sound.samples.insert(sound.samples.end(), part.samples.begin(), part.samples.end());
            }
            writeSound(scratch / fmt::format("commands/{}-{}.wav", first, second), {sound});
            scratch.write(fmt::format("commands/{}-{}.txt", first, second), transcript);
        }
    }
    return scratch / "commands";
}

/// The reference's config, with room for bytes and for this data.
fs::path writeConfig(std::string_view network, const ScratchFolder& scratch)
{
    static const Json changes = Json::parse(R"({
        "bert": {"hidden_size": 32, "max_position_embeddings": 64},
        "t5": {"d_model": 32, "dropout_rate": 0,
               "task_specific_params": {"translation_en_to_de": {"prefix": "to German: "}}},
        "whisper": {"d_model": 32, "max_source_positions": 50},
        "wav2vec2-ctc": {"hidden_size": 32, "layerdrop": 0, "apply_spec_augment": false,
                         "conv_dim": [16, 16, 16], "conv_kernel": [40, 4, 4], "conv_stride": [20, 4, 4]}})");
    Json config = readJsonFile(fixture("sequence-models") / network / "config.json");
    config.update(changes.at(std::string(network)));
    config["vocab_size"] = 600;
    return scratch.write(fmt::format("tiny-{}/config.json", network), toText(config)).parent_path();
}

} // namespace

Json tinyJob(std::string_view network, const ScratchFolder& scratch)
{
    const bool hears = network != "bert" && network != "t5";
    // With a limit that is set, an export cuts its outputs off where its run did.
    const Json limit = network == "t5" || network == "whisper" ? Json(40) : Json("auto");
    return {{"data", (hears ? writeCommands(scratch) : writeSentences(scratch, network == "bert")).string()},
            {"model", writeConfig(network, scratch).string()},
            {"from_scratch", true},
            {"eval_fraction", 0.25},
            {"max_steps", 24},
            {"eval_steps", 12},
            {"save_steps", 12},
            {"batch_size", 6},
            {"learning_rate", 0.02},
            {"max_new_tokens", limit},
            {"device", "cpu"},
            {"threads", 1}};
}

Json endlessEvaluation(const ScratchFolder& scratch)
{
    std::string english;
    std::string german;
    for (int count = 0; count < 5000; ++count) {
        english += fmt::format("I count {} owls.\n", count);
        german += fmt::format("Ich zähle {} Eulen.\n", count);
    }
    Json job = tinyJob("t5", scratch);
    job.update({{"data", writeAligned(scratch, "owls", english, german).string()},
                {"eval_fraction", 0.9},
                {"eval_on_start", true},
                {"eval_batch_size", 1},
                {"max_new_tokens", 100}});
    return job;
}

} // namespace headroom::test
