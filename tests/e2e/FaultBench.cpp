#include "tests/e2e/FaultBench.h"

#include "core/Error.h"
#include "runs/EventReader.h"
#include "runs/RunFolder.h"
#include "runs/RunHistory.h"
#include "tests/support/FileContent.h"
#include "tests/support/Sounds.h"

#include <map>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

std::string textOf(const Curve& curve)
{
    std::string text;
    for (const CurvePoint& point : curve) {
        text += fmt::format("{}:{} ", point.step, point.value);
    }
    return text;
}

/// All that two runs of one job must have in common, by name.
std::map<std::string, std::string> factsOf(const RunFolder& run)
{
    std::map<std::string, std::string> facts;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(run.path())) {
        const std::string name = entry.path().lexically_relative(run.path());
        if (name.find(".damaged") == std::string::npos) {
            facts[name] = entry.is_regular_file() && name.starts_with("checkpoints") ? contentOf(entry.path()) : "";
        }
    }
    const Json summary = toJson(run.summary());
    for (const char* key : {"status", "message", "steps", "best", "last"}) {
        facts[fmt::format("the summary's {}", key)] = toText(summary.at(key));
    }
    RunHistory history;
    auto unread = std::ranges::count(contentOf(run.eventsFile()), '\n');
    EventReader(run.eventsFile()).readNew([&](const RunEvent& event) {
        history.add(event);
        --unread;
    });
    facts["the number of unreadable events"] = std::to_string(unread);
    facts["the loss curve"] = textOf(history.loss());
    facts["the validation curve"] = textOf(history.score("loss"));
    facts["the best evaluation"] = std::to_string(history.bestEvaluation().value_or(EvalRecord{}).step);
    return facts;
}

} // namespace

Circumstances Fault::circumstances() const
{
    return withStandIn("faulty-disk", {{"FAULT_DISK", disk},
                                       {"FAULT_AT", at},
                                       {"FAULT_PASSES", std::to_string(passes)},
                                       {"FAULT_SIGNAL", std::to_string(signal)}});
}

FaultBench::FaultBench()
{
    for (int clip = 0; clip < 30; ++clip) {
        writeSound(path() / fmt::format("clips/{}/{}.wav", "abc"[clip % 3], clip),
                   {tone((400.0 * (1 + (clip % 3))) + clip, 0.48)});
    }
    Json config = readJsonFile(fixture("models/ast/config.json"));
    config.update({{"hidden_dropout_prob", 0.2}, {"attention_probs_dropout_prob", 0.2}});
    write("model/config.json", toText(config));
    for (const char* name : {"preprocessor_config.json", "model.safetensors"}) {
        write(fs::path("model") / name, contentOf(fixture("models/ast") / name));
    }
    write("job.json", R"({"data": "clips", "model": "model", "max_seconds": 0.475, "device": "cpu", "threads": 1,
                          "augment": true, "mixup_alpha": 0.5, "learning_rate": 0.003, "batch_size": 2,
                          "max_steps": 14, "eval_steps": 4, "save_steps": 2})");

    Circumstances watched = Fault{.disk = path() / "unbroken"}.circumstances();
    watched.environment["FAULT_JOURNAL"] = path() / "journal";
    if (const Outcome unbroken = run(training("unbroken"), watched); unbroken.exitCode != 0) {
        throw failure("The unbroken run failed: {}", unbroken.err);
    }
}

Words FaultBench::training(const std::string& folder, const Words& changes)
{
    Words words{"train", "job.json", "--output_dir", folder};
    words.insert(words.end(), changes.begin(), changes.end());
    return words;
}

Outcome FaultBench::run(const Words& arguments, const Circumstances& circumstances) const
{
    return Program(circumstances, path(), arguments).finish();
}

Fault FaultBench::inSave(const std::string& folder, std::int64_t step, int signal) const
{
    return {.disk = path() / folder,
            .at = fmt::format("write */.step-{}.*/model.safetensors", step),
            .passes = 10,
            .signal = signal};
}

fs::path FaultBench::copyOfRun(const std::string& folder) const
{
    fs::remove_all(path() / folder);
    fs::copy(path() / "unbroken", path() / folder, fs::copy_options::recursive);
    return path() / folder;
}

std::string FaultBench::differenceOf(const std::string& folder) const
{
    std::map<std::string, std::string> found = factsOf(RunFolder(path() / folder));
    for (const auto& [name, expected] : factsOf(RunFolder(path() / "unbroken"))) {
        const auto fact = found.extract(name);
        if (!fact || fact.mapped() != expected) {
            return name + (fact ? " differs" : " is missing");
        }
    }
    return found.empty() ? "" : found.begin()->first + " is left over";
}

std::string FaultBench::differenceOnResuming(const std::string& folder) const
{
    const Outcome resumed = run({"resume", folder});
    return resumed.exitCode == 0 ? differenceOf(folder) : "Resuming failed: " + resumed.err;
}

std::set<std::string> namesIn(const fs::path& folder)
{
    std::set<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        names.insert(entry.path().filename());
    }
    return names;
}

} // namespace headroom::test
