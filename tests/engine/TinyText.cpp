#include "tests/engine/TinyText.h"

#include "data/OpenDataset.h"
#include "engine/model/Saving.h"
#include "formats/AtomicWrite.h"
#include "metrics/OutputReader.h"
#include "tests/engine/SequenceCase.h"
#include "tests/support/Sounds.h"
#include "text/Tokenizer.h"

#include <QTest>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

struct TinyKind {
    const char* name;
    const char* network;
    const char* tokenizer;
    TaskKind task;
};

constexpr auto Kinds = std::to_array<TinyKind>({
    {.name = "bert", .network = "bert", .tokenizer = "bert", .task = TaskKind::TextClassification},
    {.name = "gpt2", .network = "gpt2", .tokenizer = "gpt2", .task = TaskKind::TextClassification},
    {.name = "biogpt", .network = "biogpt", .tokenizer = "biogpt", .task = TaskKind::TextClassification},
    {.name = "t5", .network = "t5", .tokenizer = "t5", .task = TaskKind::TextToText},
    {.name = "t5-gated", .network = "t5-gated", .tokenizer = "t5-json", .task = TaskKind::TextToText},
    {.name = "m2m100", .network = "m2m100", .tokenizer = "m2m100", .task = TaskKind::TextToText},
    {.name = "nllb", .network = "m2m100", .tokenizer = "nllb", .task = TaskKind::TextToText},
    {.name = "whisper", .network = "whisper", .tokenizer = "whisper", .task = TaskKind::SpeechRecognition},
    {.name = "ctc", .network = "wav2vec2-ctc", .tokenizer = "ctc-upper", .task = TaskKind::SpeechRecognition},
});

const TinyKind& kindOf(const QString& name)
{
    return *std::ranges::find_if(Kinds, [&](const TinyKind& kind) { return name == kind.name; });
}

/// Wide enough to learn, and with the tokenizer's ids.
Json changesFor(const TinyKind& kind, const Tokenizer& tokenizer)
{
    Json changes = {{"vocab_size", tokenizer.size()},
                    {"hidden_size", 32},
                    {"d_model", 32},
                    {"n_embd", 32},
                    {"n_positions", 64},
                    {"max_position_embeddings", 64},
                    {"layerdrop", 0},
                    {"encoder_layerdrop", 0},
                    {"decoder_layerdrop", 0},
                    {"apply_spec_augment", false},
                    {"init_std", 0.1},
                    {"bos_token_id", 0}};
    changes["eos_token_id"] = valueOrNull(tokenizer.idOf(TokenRole::End));
    changes["pad_token_id"] = valueOrNull(tokenizer.idOf(TokenRole::Padding));
    if (const std::optional<TokenId> start = tokenizer.idOf("<|startoftranscript|>")) {
        changes["decoder_start_token_id"] = *start;
    } else if (kind.task == TaskKind::SpeechRecognition) {
        changes.update({{"conv_dim", {16, 16, 16}}, {"conv_kernel", {40, 4, 4}}, {"conv_stride", {20, 4, 4}}});
    }
    return changes;
}

void writeWhispersGeneration(const Tokenizer& tokenizer, const fs::path& folder)
{
    const auto id = [&](const std::string& name) { return tokenizer.idOf("<|" + name + "|>").value_or(0); };
    const Json config = {{"is_multilingual", true},
                         {"lang_to_id", {{"<|en|>", id("en")}, {"<|de|>", id("de")}}},
                         {"task_to_id", {{"transcribe", id("transcribe")}, {"translate", id("translate")}}},
                         {"no_timestamps_token_id", id("notimestamps")}};
    writeFileAtomically(folder / "generation_config.json", toText(config));
}

} // namespace

void addTextModelRows()
{
    QTest::addColumn<QString>("name");
    for (const TinyKind& kind : Kinds) {
        QTest::newRow(kind.name) << kind.name;
    }
}

fs::path tinyTextModel(const QString& name, const ScratchFolder& scratch, const Json& configChanges)
{
    const TinyKind& kind = kindOf(name);
    fs::path folder = scratch / "model";
    fs::remove_all(folder);
    fs::copy(fixture("tokenizers") / kind.tokenizer, folder);
    const auto tokenizer = loadTokenizer(folder);
    Json config = readJsonFile(sequenceFolder(kind.network) / "config.json");
    config.merge_patch(changesFor(kind, *tokenizer));
    config.merge_patch(configChanges.is_null() ? Json::object() : configChanges);
    writeFileAtomically(folder / "config.json", toText(config));
    if (name == "whisper") {
        writeWhispersGeneration(*tokenizer, folder);
    }

    const ModelSource source = findModel(folder.string(), ModelFiles::Config, {}, kind.task);
    ModelRequest request = source.request({});
    const std::vector<std::string> classes =
        infoOf(kind.task).classifies ? source.config.classes() : std::vector<std::string>();
    request.classes = std::ssize(classes);
    const auto model = buildForTask(*source.family, request);
    initializeWeights(model->parameters(), at::kCPU, 1);
    saveModel(*model, source.config, classes, {}, std::nullopt, folder);
    return folder;
}

fs::path writePairs(const ScratchFolder& scratch, const std::vector<TextPair>& pairs, const std::string& name,
                    bool labelled)
{
    std::string lines;
    for (const auto& [input, target] : pairs) {
        lines += toText({{labelled ? "text" : "en", input}, {labelled ? "label" : "de", target}}) + '\n';
    }
    return scratch.write(name + ".jsonl", lines);
}

Waveform Utterance::sound() const
{
    Waveform whole = tone(0, 0);
    for (const char letter : transcript) {
        const double share = seconds / static_cast<double>(transcript.size());
        std::ranges::copy(tone(200 + (230 * (letter & 31)), share).samples, std::back_inserter(whole.samples));
    }
    whole.samples.resize(std::llround(seconds * whole.sampleRate));
    return whole;
}

fs::path writeSpeech(const ScratchFolder& scratch, const std::vector<Utterance>& clips, const std::string& name)
{
    for (int place = 0; const Utterance& clip : clips) {
        writeSound(scratch / fmt::format("{}/{}.wav", name, place), {clip.sound()});
        scratch.write(fmt::format("{}/{}.txt", name, place++), clip.transcript);
    }
    return scratch / name;
}

Options tinyTextRun(const QString& name, const ScratchFolder& scratch, const Options& changes,
                    const Json& configChanges)
{
    const auto write = [&, task = kindOf(name).task](const std::string& file) {
        if (task == TaskKind::SpeechRecognition) {
            return writeSpeech(scratch, {{"YES"}, {"NO", 0.4}, {"GO ON", 0.7}, {"SO", 0.6}}, file);
        }
        if (task == TaskKind::TextToText) {
            return writePairs(scratch,
                              {{"a dog", "es ist ein hund"},
                               {"the man is here", "ein mann"},
                               {"no", "nein"},
                               {"two of them", "es sind also die beiden"}},
                              file);
        }
        return writePairs(
            scratch, {{"a good day", "glad"}, {"the worst of all", "sad"}, {"so good", "glad"}, {"no more", "sad"}},
            file, /*labelled=*/true);
    };
    Options options = tinyRun(tinyTextModel(name, scratch, configChanges), scratch / "run",
                              {{"data", write("train").string()},
                               {"eval_data", write("scored").string()},
                               {"eval_fraction", "auto"},
                               {"learning_rate", 1e-2},
                               {"eval_steps", 1000},
                               {"save_steps", 1000}});
    return options.overriddenBy(changes);
}

RunOutline outlineOf(const Options& options)
{
    return engine().outline(options, openDataset(options, DataUse::Training, {}).profile(), {}, Offers::Always);
}

std::vector<WrittenOutput> outputsOf(const fs::path& run)
{
    std::vector<WrittenOutput> outputs;
    OutputReader(RunFolder(run).checkpoint("last").folder / TrainingStateFolder / PredictionsFile)
        .forEach([&](const WrittenOutput& output, OutputReader::Place /*place*/) { outputs.push_back(output); });
    std::ranges::sort(outputs, {}, &WrittenOutput::row);
    return outputs;
}

std::vector<Prediction> predictTexts(const Options& options, const std::vector<std::string>& texts)
{
    std::vector<Prediction> predictions;
    engine().predict(options, {.texts = texts}, [&](const Prediction& each) { predictions.push_back(each); }, {});
    return predictions;
}

std::string noticesOf(const fs::path& run)
{
    std::string text;
    for (const auto& [step, notice] : eventsOf<Notice>(run)) {
        text += fmt::format("{}: {}\n", notice.title, notice.detail);
    }
    return text;
}

} // namespace headroom::test
