#include "core/Options.h"

#include "core/OptionValue.h"
#include "core/Presets.h"
#include "core/Resources.h"
#include "core/Spelling.h"
#include "formats/AtomicWrite.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <fmt/ranges.h>

#include <set>

namespace headroom {
namespace {

using Words = std::vector<std::string>;

Json converted(std::string_view name, const Json& typed)
{
    return Options{{name, typed}}.value(name);
}

Options fromArguments(const Words& arguments)
{
    Options options;
    for (std::size_t i = 0; i < arguments.size(); i += 2) {
        options.set(arguments[i].substr(2), arguments[i + 1]);
    }
    return options;
}

/// docs/options.md from its first table on.
std::string optionTables()
{
    std::string text;
    std::optional<OptionGroup> group;
    for (const OptionSpec& spec : optionTable()) {
        if (std::exchange(group, spec.group) != spec.group) {
            text += fmt::format(
                "\n## {}\n\n| option | takes | default | meaning | only for |\n| --- | --- | --- | --- | --- |\n",
                nameOf(spec.group));
        }
        Words tasks;
        for (const TaskKind task : spec.tasks) {
            tasks.emplace_back(infoOf(task).name);
        }
        const bool isUnset = spec.fallback.is_null() && !spec.allowsAuto;
        text += fmt::format("| `{}` | {} | {} | {} | {} |\n", spec.name, describeValues(spec),
                            isUnset ? "" : "`" + toOptionText(spec, spec.fallback) + "`", spec.help,
                            fmt::join(tasks, ", "));
    }
    return text;
}

} // namespace

class OptionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyRowIsWhole()
    {
        std::set<std::string_view> names;
        for (const OptionSpec& spec : optionTable()) {
            QVERIFY2(names.insert(spec.name).second, std::string(spec.name).c_str());
            QVERIFY(!spec.label.empty() && spec.help.ends_with('.'));
            QCOMPARE(spec.type == OptionType::Choice, !spec.choices.empty());
            QVERIFY(!spec.allowsAuto || spec.fallback.is_null());
            QCOMPARE(converted(spec.name, spec.fallback).dump(), spec.fallback.dump());
        }
    }

    void convertsWhatPeopleType()
    {
        QCOMPARE(converted("augment", "True"), Json(true));
        QCOMPARE(converted("shuffle", 0), Json(false));
        QCOMPARE(converted("learning-rate", " 3e-4 "), Json(3e-4));
        QCOMPARE(converted("batch_size", 16.0).dump(), "16");
        QCOMPARE(converted("label_column", 2), Json("2"));
        QCOMPARE(converted("eval_fold", "0, 1,007"), Json({"0", "1", "007"}));
        QCOMPARE(converted("eval_fold", 5), Json::array({"5"}));
        QCOMPARE(converted("classes", Json::array({"a,b", -1})), Json::array({"a,b", "-1"}));
        QCOMPARE(converted("data", Json::array({"clips"})), Json("clips"));
        QCOMPARE(converted("metric_for_best_model", "eval_ROC-AUC"), Json("roc_auc"));
        QCOMPARE(converted("device", "CUDA:1"), Json("cuda:1"));
        QCOMPARE(converted("max_seconds", "auto"), Json());
        QCOMPARE(converted("background_label", "none"), Json("none"));
    }

    void refusesWrongValues_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("json");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const char* json, const char* words) {
            QTest::addRow("%s %s", name, json) << name << json << words;
        };
        row("batch_size", "0", "batch_size must be a whole number from 1 to 1000000, not 0.");
        row("batch_size", "2.5", "whole number");
        row("batch_size", "true", "not true");
        row("batch_size", "\"auto\"", "not \"auto\"");
        row("max_steps", "1e30", "whole number");
        row("learning_rate", "\"nan\"", "a number from 0 up");
        row("learning_rate", "\"1e-3x\"", "a number");
        row("num_train_epochs", "0", "above 0");
        row("eval_fraction", "1", "from 0 to below 1, or auto");
        row("eval_steps", "2.5", "whole number of steps");
        row("augment", "\"maybe\"", "true or false");
        row("lr_scheduler_type", "\"cosin\"", "Did you mean cosine?");
        row("device", "\"cuda:\"", "cuda:N");
        row("class_weights", "\"1,heavy\"", "balanced, or a list of numbers");
        row("class_weights", "[1, 0]", "above 0");
        row("classes", "\"a,,b\"", "a list");
        row("classes", "{\"a\": 1}", "a list");
        row("model", "\"\"", "text");
        row("data", R"(["a", {"label": "b"}])", "an object with a path");
        row("data", R"([{"path": "a", "seed": 1}])", "cannot have \"seed\"");
        row("data", R"([{"path": "a", "take": 0}])", "take must be a whole number");
        row("relabel", "\"a.wav\"", "pairs");
        row("rename_classes", R"({"a": ["b"]})", "pairs");
    }

    void refusesWrongValues()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, json);
        QFETCH(const QString, words);
        Options options;
        EXPECT_ERROR(BadInput, words.toStdString(), options.set(name.toStdString(), Json::parse(json.toStdString())));
        QCOMPARE(options, Options());
    }

    void suggestsTheNearestName()
    {
        EXPECT_ERROR(BadInput, "Did you mean learning_rate?", optionSpec("lerning-rate"));
        EXPECT_ERROR(BadInput, "Did you mean learning_rate?", optionSpec("lr"));
        EXPECT_ERROR(BadInput, "Did you mean num_train_epochs?", optionSpec("epochs"));
        EXPECT_ERROR(BadInput, "Did you mean seed?", optionSpec("sede"));
        EXPECT_ERROR(BadInput, "There is no option named zebra.", optionSpec("zebra"));
        QVERIFY(nearestName("zebra", optionSpec("preset").choices).empty());
    }

    void autoReplacesAValueAndNullDoesNot()
    {
        const Options file{{"max_seconds", 5}, {"max_steps", 100}, {"seed", 1}};
        const Options merged = file.overriddenBy({{"max_seconds", "auto"}, {"max_steps", "none"}, {"seed", nullptr}});
        QVERIFY(!merged.isSet("max_seconds"));
        QVERIFY(!merged.optionalInteger("max_steps"));
        QCOMPARE(merged.integer("seed"), 1);
        QCOMPARE(merged.toJson().at("max_seconds"), Json("auto"));
        QCOMPARE(merged.toJson().at("max_steps"), Json());
        QCOMPARE(merged.toJson().size(), optionTable().size());
    }

    void argumentsGiveTheSameOptionsBack()
    {
        const Options options{
            {"seed", 7},           {"learning_rate", 1.0 / 3}, {"classes", Json::array({"a,b", "c "})},
            {"eval_fold", "1,2"},  {"augment", false},         {"threads", "auto"},
            {"max_steps", "none"}, {"group_column", ""}};
        QCOMPARE(fromArguments(options.toArguments()), options);
        const Options few{{"seed", 7}, {"num_train_epochs", 3}};
        QCOMPARE(few.toArguments(), Words({"--num_train_epochs", "3", "--seed", "7"}));
    }

    void presetsFillInOnlyWhatWasNotChosen()
    {
        for (const std::string_view preset : optionSpec("preset").choices) {
            if (isJobPreset(preset)) {
                continue;
            }
            const Json layers = parseJson(resource(fmt::format("presets/{}.json", preset)).value_or("{}"), preset);
            const auto rateOf = [&](const char* kind, const char* method, bool fromScratch) {
                return withDefaults({{"preset", preset}, {"method", method}, {"from_scratch", fromScratch}}, kind)
                    .value("learning_rate");
            };
            QVERIFY(!layers.empty());
            QCOMPARE(rateOf("wav2vec2", "full", false), layers.at("wav2vec2").at("learning_rate"));
            QCOMPARE(rateOf("wav2vec2", "full", true), layers.at("from_scratch").at("learning_rate"));
            QCOMPARE(rateOf("small-cnn", "full", true), layers.at("small-cnn").at("learning_rate"));
            QCOMPARE(rateOf("ast", "head", true), layers.at("head").at("learning_rate"));
            QCOMPARE(withDefaults({{"preset", preset}, {"learning_rate", 7}}, "small-cnn").number("learning_rate"), 7);
        }
    }

    void aJobPresetNamesItsModel()
    {
        QCOMPARE(modelOf({{"preset", "sound"}}), "MIT/ast-finetuned-audioset-10-10-0.4593");
        QCOMPARE(modelOf({{"preset", "sound"}, {"model", "mine"}}), "mine");
        QCOMPARE(modelOf({}), "small-cnn");
    }

    void describesTraining()
    {
        QCOMPARE(describeTraining({}), "All weights, 10 epochs");
        QCOMPARE(describeTraining({{"method", "head"}, {"num_train_epochs", 1}}), "Head only, 1 epoch");
        QCOMPARE(describeTraining({{"max_steps", 1500}}), "All weights, 1,500 steps");
    }

    void theManualListsTheTable()
    {
        const std::filesystem::path path = test::sourceFolder() / "docs/options.md";
        const std::string manual = test::contentOf(path);
        const std::string wanted = manual.substr(0, manual.find("\n## Data\n")) + optionTables();
        if (qEnvironmentVariableIsSet("HEADROOM_UPDATE_DOCS")) {
            writeFileAtomically(path, wanted);
            QSKIP("docs/options.md was written anew");
        }
        QVERIFY2(manual == wanted,
                 "docs/options.md is out of date. Run: HEADROOM_UPDATE_DOCS=1 ./run test -R unit/OptionsTest");
    }

    void refusesAListThatNestsDeeply()
    {
        const std::string nest = std::string(500'000, '[') + std::string(500'000, ']');
        EXPECT_ERROR(BadInput, "deep", Options().set("relabel", nest));
    }
};

HEADROOM_TEST(OptionsTest)

} // namespace headroom

#include "OptionsTest.moc"
