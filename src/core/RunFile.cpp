#include "core/RunFile.h"

#include "core/DataSources.h"
#include "core/ModelCatalog.h"
#include "core/OptionTable.h"
#include "core/Spelling.h"
#include "core/TrainerArguments.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool pathExists(const fs::path& path)
{
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

/// Unlike a model's files, a run file is named by the user, who may mean a pipe such as /dev/stdin.
Json contentOf(const fs::path& file)
{
    if (std::error_code absent; !fs::is_other(file, absent)) {
        return readJsonFile(file);
    }
    std::string text;
    std::getline(std::ifstream(file), text, '\0'); // no JSON holds that, and /dev/zero has no end
    return parseJson(text, file.string());
}

fs::path absoluteFrom(const fs::path& base, const std::string& typed)
{
    const char* home = std::getenv("HOME");
    fs::path path = typed.starts_with("~/") && home != nullptr ? fs::path(home) / typed.substr(2) : base / typed;
    // Only the file system knows where ".." leads from a link; other links are kept, as the user named them.
    std::error_code error;
    const bool climbs = std::ranges::find(path, "..") != path.end();
    fs::path tidy = climbs ? fs::weakly_canonical(path, error) : path.lexically_normal();
    if (error) {
        return path;
    }
    return tidy.has_filename() ? tidy : tidy.parent_path();
}

bool namesFolder(const std::string& model, const fs::path& base)
{
    const CatalogModel* known = findCatalogModel(model);
    if (known != nullptr && !known->pretrained) {
        return false;
    }
    return model.starts_with('.') || model.starts_with("~/") || pathExists(base / model);
}

Json withTableSpelling(const Json& arguments)
{
    Json spelled = Json::object();
    for (const auto& [name, value] : arguments.items()) {
        spelled[withUnderscores(name)] = value;
    }
    return spelled;
}

Options optionsFrom(const Json& values, const fs::path& base)
{
    Options options;
    for (const auto& [name, value] : values.items()) {
        options.set(name, value);
    }
    return withAbsolutePaths(std::move(options), base);
}

/// A run.json says of an option with no value that it had none, so no preset may give it one.
Json withNullsKept(Json values)
{
    for (const OptionSpec& spec : optionTable()) {
        if (const auto found = values.find(spec.name); found != values.end() && found->is_null()) {
            *found = spec.fallback.is_null() ? Json("") : Json();
        }
    }
    return values;
}

/// Whether a run.json's `output_dir` is only where that run was written, here or on another machine, and not a new
/// place that someone has put into a copy of the file.
bool isFormerFolder(const fs::path& outputDir, const fs::path& base)
{
    return pathExists(base / "events.jsonl") || pathExists(outputDir / "run.json") ||
           !pathExists(outputDir.parent_path());
}

Options optionsFromFile(Json arguments, const fs::path& base, const Job& job)
{
    const Json version = memberOr(arguments, "format_version", Json());
    arguments.erase("format_version");
    if (version.is_null()) {
        return optionsFrom(translateTrainerArguments(arguments, job), base);
    }
    if (version != RunFormatVersion) {
        throw badInput("Its format_version is {}, and this release of Headroom reads {}.", toText(version),
                       RunFormatVersion);
    }
    Options options = optionsFrom(withNullsKept(std::move(arguments)), base);
    if (isFormerFolder(options.text("output_dir"), base)) {
        options.unset("output_dir");
    }
    return options;
}

/// The batch size is a product of two Trainer arguments, of which the flags may give one and the file the other.
Json withBatchFactors(Json flags, const Json& file)
{
    if (flags.contains("per_device_train_batch_size") || flags.contains("gradient_accumulation_steps")) {
        for (const char* factor : {"per_device_train_batch_size", "gradient_accumulation_steps"}) {
            flags.emplace(factor, memberOr(file, factor, Json()));
        }
    }
    return flags;
}

/// Warns of flags that do nothing, because something in the file outranks them.
void warnOfIdleChanges(const Options& options, const Options& changes, bool isFrozen, const Job& job)
{
    if (changes.isSet("num_train_epochs") && options.overriddenBy(changes).isSet("max_steps")) {
        job.notify({.severity = Severity::Warning,
                    .title = "num_train_epochs has no effect",
                    .detail = "max_steps is set, and beats it. Add --max_steps none to go by epochs."});
    }
    if (changes.isSet("preset") && isFrozen) {
        job.notify({.severity = Severity::Warning,
                    .title = "preset has no effect",
                    .detail = "A preset fills in the options that are not set, and a run's run.json sets them all."});
    }
}

} // namespace

Options readRunFile(const fs::path& file, const Job& job)
{
    return readRunFile(file, Json::object(), job);
}

Options readRunFile(const fs::path& file, const Json& flags, const Job& job)
{
    const Json content = contentOf(file);
    if (!content.is_object()) {
        throw badInput("{} should hold an object of options, but holds a JSON {}.", file.string(), content.type_name());
    }
    const Json arguments = withTableSpelling(content);
    Options options;
    try {
        options = optionsFromFile(arguments, fs::absolute(file).parent_path(), job);
    } catch (const Error& error) {
        throw badInput("{}: {}", file.string(), error.what());
    }

    const Options changes = readFlags(withBatchFactors(withTableSpelling(flags), arguments), job);
    if (changes.isSet("warmup_ratio")) {
        options.unset("warmup_steps"); // which would beat the flag
    }
    warnOfIdleChanges(options, changes, arguments.contains("format_version"), job);
    return options.overriddenBy(changes);
}

Options readFlags(const Json& flags, const Job& job)
{
    return optionsFrom(translateTrainerArguments(withTableSpelling(flags), job), fs::current_path());
}

Options withAbsolutePaths(Options options, const fs::path& base)
{
    const auto absoluteData = [&](const std::string& typed) {
        return typed == DemoSource || isRemote(typed) ? typed : absoluteFrom(base, typed).string();
    };
    for (const OptionSpec& spec : optionTable()) {
        if (spec.type != OptionType::Path || !options.isSet(spec.name)) {
            continue;
        }
        if (spec.name == "data") {
            Json sources = sourceObjects(options.value(spec.name));
            for (Json& source : sources) {
                source["path"] = absoluteData(source["path"].get<std::string>());
            }
            options.set(spec.name, sources);
        } else {
            const std::string typed = options.text(spec.name);
            options.set(spec.name,
                        spec.group == OptionGroup::Data ? absoluteData(typed) : absoluteFrom(base, typed).string());
        }
    }
    if (const std::string model = options.text("model"); namesFolder(model, base)) {
        options.set("model", absoluteFrom(base, model).string());
    }
    return options;
}

} // namespace headroom
