#include "engine/model/ModelSource.h"

#include "core/ModelCatalog.h"
#include "core/Resources.h"
#include "formats/TensorSource.h"
#include "runs/CheckpointDamage.h"
#include "runs/RunFolder.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view ConfigFile = "config.json";
constexpr std::string_view PreprocessorFile = "preprocessor_config.json";
constexpr std::string_view GenerationFile = "generation_config.json";

ModelConfig builtInConfig(std::string_view model, std::string_view file)
{
    const std::string name = fmt::format("models/{}/{}", model, file);
    return {parseJson(resource(name).value_or("{}"), name), name};
}

ModelConfig configIn(const fs::path& folder, std::string_view name)
{
    const fs::path file = folder / name;
    return {fs::exists(file) ? readJsonFile(file) : Json::object(), file.string()};
}

fs::path folderOf(const std::string& name, ModelFiles files, const Job& job)
{
    if (RunFolder::isRunFolder(name)) {
        const RunFolder run(name);
        if (files == ModelFiles::Weights) {
            warnOfUnlistedCheckpoints(run, job);
        }
        return run.checkpoint().folder;
    }
    if (fs::is_directory(name)) {
        if (!fs::exists(fs::path(name) / ConfigFile)) {
            throw badInput("{} is not a model folder: it has no {}.", name, ConfigFile);
        }
        return name;
    }
    if (fs::exists(name)) {
        throw badInput("The model {} is a file. Name the folder that holds it and its {}.", name, ConfigFile);
    }
    if (!isHubName(name)) {
        throw badInput("There is no model {}. Give a model folder, a run folder, a Hub name or small-cnn.", name);
    }
    return fetchModel(name, files, job);
}

/// A catalog model is forecast, or trained from scratch, even if the Hub cannot be reached. Empty if it cannot be.
fs::path tokenizerIfAtHand(const std::string& name, const Job& job)
{
    using Clock = std::chrono::steady_clock;
    static std::mutex mutex;
    static std::map<std::string, Clock::time_point> nextTry; // so that the window does not wait at each edit

    if (const std::optional<fs::path> cached = cachedModel(name, ModelFiles::Tokenizer)) {
        return *cached;
    }
    if (const std::scoped_lock lock(mutex); Clock::now() < nextTry[name]) {
        return {};
    }
    try {
        HubSettings impatient = HubSettings::fromEnvironment();
        impatient.retries = 0;
        return fetchModel(name, ModelFiles::Tokenizer, job, impatient);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::Stopped) {
            throw;
        }
        const std::scoped_lock lock(mutex);
        nextTry[name] = Clock::now() + std::chrono::minutes(1);
        return {};
    }
}

bool holdsTokenizer(const fs::path& folder)
{
    return !folder.empty() &&
           std::ranges::any_of(tokenizerFileNames(), [&](std::string_view file) { return fs::exists(folder / file); });
}

ModelSource configsOf(const std::string& name, ModelFiles files, const Job& job)
{
    ModelSource source{.name = name};
    const CatalogModel* listed = findCatalogModel(name);
    if (listed != nullptr && (files == ModelFiles::Config || !listed->pretrained)) {
        source.config = builtInConfig(name, ConfigFile);
        source.preprocessor = builtInConfig(name, PreprocessorFile);
        source.generation = builtInConfig(name, GenerationFile);
    } else {
        source.folder = folderOf(name, files, job);
        if (files == ModelFiles::Weights) {
            ModelChecksums(source.folder).requireMatch(source.folder, job);
        }
        source.config = configIn(source.folder, ConfigFile);
        source.preprocessor = configIn(source.folder, PreprocessorFile);
        if (fs::exists(name)) {
            source.name = fs::canonical(name).filename().string();
        }
    }
    return source;
}

void addTokenizer(ModelSource& source, const std::string& name, ModelFiles files, const Job& job)
{
    fs::path folder = source.folder;
    if (folder.empty()) {
        folder = tokenizerIfAtHand(name, job);
    } else if (files == ModelFiles::Config) {
        folder = folderOf(name, ModelFiles::Tokenizer, job);
    }
    if (holdsTokenizer(folder)) {
        source.tokenizerFolder = folder;
    }
    if (!folder.empty() && fs::exists(folder / GenerationFile)) {
        source.generation = configIn(folder, GenerationFile);
    } else if (source.generation.json().empty()) {
        source.generation = source.config;
    }
}

} // namespace

ModelRequest ModelSource::request(const Options& options) const
{
    return {.config = config, .preprocessor = preprocessor, .options = options, .task = task};
}

Options ModelSource::savedOptions() const
{
    const Json saved = memberOr(config.json(), SavedOptionsKey, Json::object());
    Options options;
    for (const char* option : SavedOptionNames) {
        options.set(option, memberOr(saved, option, Json()));
    }
    return options;
}

void ModelSource::describeAs(std::string_view model)
{
    const CatalogModel* listed = findCatalogModel(model);
    title = listed != nullptr ? listed->title : family->title;
    kind = listed != nullptr ? listed->kind : family->kind;
}

ModelSource findModel(const std::string& name, ModelFiles files, const Job& job, std::optional<TaskKind> task)
{
    if (!task) {
        const ModelConfig saved = configIn(folderOf(name, ModelFiles::Config, job), ConfigFile);
        task = savedTask(familyOf(saved, std::nullopt), saved);
    }
    const bool hasTexts = infoOf(*task).hasTexts();
    if (hasTexts && files == ModelFiles::Weights) {
        familyOf(configsOf(name, ModelFiles::Config, job).config, task); // throws before a download
        folderOf(name, ModelFiles::Tokenizer, job);
    }
    ModelSource source = configsOf(name, files, job);
    source.family = &familyOf(source.config, task);
    source.task = *task;
    if (hasTexts) {
        addTokenizer(source, name, files, job);
    }
    if (source.family->settle != nullptr) {
        const bool hasWeights = files == ModelFiles::Weights && !source.folder.empty();
        const auto weights = hasWeights ? openModelWeights(source.folder) : nullptr;
        source.config.update(source.family->settle(source.config, weights.get()));
    }
    source.describeAs(name);
    return source;
}

} // namespace headroom
