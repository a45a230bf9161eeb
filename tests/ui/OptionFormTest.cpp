#include "ui/pages/configure/OptionForm.h"

#include "core/Presets.h"
#include "tests/support/Suite.h"
#include "ui/pages/configure/FormSections.h"
#include "ui/pages/configure/Wording.h"

#include <QProcess>

#include <algorithm>

namespace headroom::test {
namespace {

constexpr const char* Ast = "MIT/ast-finetuned-audioset-10-10-0.4593";
constexpr const char* Wav2Vec2 = "facebook/wav2vec2-base-960h";

OptionForm formOf(const Options& chosen)
{
    return {chosen, std::nullopt};
}

FieldState fieldOf(const Options& chosen, std::string_view name)
{
    return formOf(chosen).field(optionSpec(name));
}

} // namespace

class OptionFormTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyOptionOfTheFormHasOnePlace()
    {
        for (const TaskInfo& task : taskTable()) {
            for (const OptionSpec& spec : optionTable()) {
                const bool isMain = isMainField(spec, task.kind);
                auto places = isMain ? std::ranges::count(mainFields(), &spec) : 0;
                for (const FormSection& section : formSections()) {
                    places += isMain ? 0 : std::ranges::count(section.fields, &spec);
                }
                QVERIFY2(!spec.appliesTo(task.kind) || places == (spec.inForm ? 1 : 0), std::string(spec.name).c_str());
            }
            for (const FormSection& section : formSections()) {
                QVERIFY(!section.summarize(withTask({}, task.kind)).isEmpty());
            }
        }
    }

    void optionsAndChoicesFollowTheTask()
    {
        using enum TaskKind;
        const auto field = [](TaskKind task, std::string_view name, const Options& chosen = {}) {
            return OptionForm(chosen, std::nullopt, {}, task).field(optionSpec(name));
        };
        const auto choices = [&](TaskKind task, std::string_view name, const Options& chosen = {}) {
            QStringList values;
            for (const FormChoice& choice : field(task, name, chosen).choices) {
                values << choice.value;
            }
            return values.join(' ');
        };
        const Options ctc{{"model", Wav2Vec2}};
        QCOMPARE(choices(TextClassification, "metric_for_best_model"), "accuracy f1 precision recall roc_auc map loss");
        QCOMPARE(choices(TextToText, "metric_for_best_model"), "bleu chrf loss");
        QCOMPARE(choices(SpeechRecognition, "metric_for_best_model"), "wer cer loss");
        QCOMPARE(choices(TextToText, "method"), "full lora");
        QCOMPARE(choices(SpeechRecognition, "method"), "full lora");
        QCOMPARE(choices(SpeechRecognition, "method", ctc), "full lora head");
        QCOMPARE(choices(AudioClassification, "method", {{"model", "openai/whisper-tiny"}}), "full lora head");

        QVERIFY(field(SpeechRecognition, "augment_noise").shown && !field(SpeechRecognition, "augment_shift").shown);
        QVERIFY(field(SpeechRecognition, "num_beams").shown && !field(SpeechRecognition, "num_beams", ctc).shown);
        QVERIFY(field(TextClassification, "class_weights").shown && !field(TextClassification, "augment").shown);
        QVERIFY(!field(AudioClassification, "max_length").shown && !field(TextToText, "class_weights").shown);

        const OptionForm form(ctc.overriddenBy({{"method", "head"}}), std::nullopt, {}, SpeechRecognition);
        QVERIFY(!form.withModel("openai/whisper-tiny").isSet("method"));
    }

    void whatAFieldShowsIsTakenBackUnchanged()
    {
        const Options chosen{{"model", Ast}};
        for (const OptionSpec& spec : optionTable()) {
            if (spec.inForm) {
                QVERIFY2(formOf(chosen).withValue(spec, fieldOf(chosen, spec.name).text) == chosen,
                         std::string(spec.name).c_str());
            }
        }
    }

    void editsAreKeptRefusedOrHandedBack()
    {
        const OptionSpec& rate = optionSpec("learning_rate");
        const Options edited = formOf({}).withValue(rate, " 7.5e-5 ");
        QCOMPARE(fieldOf(edited, "learning_rate").text, "7.5e-5");
        QVERIFY(formOf(edited).differsFromPreset());
        QVERIFY(formOf(edited).withValue(rate, "") == Options());
        QVERIFY_THROWS_EXCEPTION(Error, formOf(edited).withValue(rate, "fast"));

        const Options kept{{"data", "demo"}, {"model", Ast}, {"device", "cpu"}, {"seed", 7}};
        QVERIFY(!formOf(kept).differsFromPreset());
        QVERIFY(formOf(kept.overriddenBy(edited)).withoutEdits() == kept);
    }

    void aNewPresetShowsThroughEarlierEdits()
    {
        const Options options = formOf({{"num_train_epochs", 123}, {"adam_beta1", 0.5}}).withPreset("quick");
        QCOMPARE(formOf(options).resolved().number("num_train_epochs"),
                 withDefaults({{"preset", "quick"}}, "small-cnn").number("num_train_epochs"));
        QCOMPARE(options.number("adam_beta1"), 0.5);
    }

    void optionsFollowTheModel()
    {
        QVERIFY(fieldOf({}, "sample_rate").shown);
        QVERIFY(!fieldOf({}, "from_scratch").shown);
        QVERIFY(!fieldOf({{"model", Ast}}, "sample_rate").shown);
        QVERIFY(!fieldOf({{"model", Ast}}, "freeze_feature_encoder").shown);
        QVERIFY(fieldOf({{"model", Wav2Vec2}}, "freeze_feature_encoder").shown);
        QVERIFY(!fieldOf({{"model", Wav2Vec2}}, "spec_augment").shown);
        QVERIFY(formOf({{"sample_rate", 8000}}).withModel(Ast) == Options({{"model", Ast}}));
    }

    void optionsFollowEachOther_data()
    {
        QTest::addColumn<QString>("option");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("with");
        QTest::addColumn<QString>("without");
        QTest::newRow("steps") << "num_train_epochs" << "max_steps" << "none" << "10";
        QTest::newRow("constant") << "warmup_ratio" << "lr_scheduler_type" << "cosine" << "constant";
        QTest::newRow("evaluation") << "early_stopping_patience" << "eval_strategy" << "epoch" << "no";
        QTest::newRow("holdout") << "metric_for_best_model" << "eval_fraction" << "0.1" << "0";
        QTest::newRow("saving") << "save_steps" << "save_strategy" << "steps" << "epoch";
        QTest::newRow("augmentation") << "mixup_alpha" << "augment" << "true" << "false";
    }

    void optionsFollowEachOther()
    {
        QFETCH(const QString, option);
        QFETCH(const QString, cause);
        QFETCH(const QString, with);
        QFETCH(const QString, without);
        QVERIFY(fieldOf({{cause.toStdString(), with.toStdString()}}, option.toStdString()).inertBecause.isEmpty());
        QVERIFY(!fieldOf({{cause.toStdString(), without.toStdString()}}, option.toStdString()).inertBecause.isEmpty());
    }

    void autoSaysWhatItComesTo()
    {
        const Machine machine{.engine = {.cudaDevices = 1}, .gpus = {{.name = "Card", .totalBytes = 8LL << 30}}};
        const OptionForm form({}, RunOutline{.recipe = {.maxSamples = 81'920}}, machine);
        QCOMPARE(form.field(optionSpec("max_seconds")).text, "");
        QCOMPARE(form.field(optionSpec("max_seconds")).placeholder, "Auto: 5.12");
        QCOMPARE(form.stepped(optionSpec("max_seconds"), "", 1), "6.12");
        QCOMPARE(form.field(optionSpec("device")).choices.front().label, "Auto: GPU 0 · 8.0 GiB");
        QCOMPARE(form.field(optionSpec("device")).choices.back().value, "cuda:0");
    }

    void spinButtonsTakeSensibleStepsWithinTheRange()
    {
        const auto step = [](std::string_view name, const QString& from, int steps) {
            return formOf({}).stepped(optionSpec(name), from, steps);
        };
        QCOMPARE(step("learning_rate", "5e-5", 1), "1e-4");
        QCOMPARE(step("learning_rate", "1e-4", -2), "3e-5");
        QCOMPARE(step("batch_size", "24", 1), "32");
        QCOMPARE(step("batch_size", "1", -1), "1");
        QCOMPARE(step("num_train_epochs", "1", -1), "1");
        QCOMPARE(step("warmup_ratio", "0.1", 1), "0.15");
        QCOMPARE(step("warmup_ratio", "0.15", -3), "0");
        QCOMPARE(step("label_smoothing_factor", "0.95", 1), "0.95");
        QCOMPARE(step("early_stopping_patience", "", 1), "1");
        QCOMPARE(step("seed", "1234567890123", 1), "1234567890124");
    }

    void anIntervalGoesWithItsStrategy()
    {
        const Options bySteps{{"eval_strategy", "steps"}, {"eval_steps", 50}};
        QVERIFY(formOf(bySteps).withValue(optionSpec("eval_strategy"), "epoch") == Options());
        const OptionForm inferred({{"eval_steps", 50}}, RunOutline{.options = bySteps});
        QCOMPARE(inferred.field(optionSpec("eval_strategy")).text, "steps");
    }

    void aShellReadsTheCommandBackWordForWord()
    {
        const QString folder = "/tmp/it's a $HOME `dir` \"x\" *";
        const QString pattern = "^(?<fold>\\d)-(?<group>\\d+)";
        const QString command =
            commandText({{"data", folder.toStdString()}, {"name_pattern", pattern.toStdString()}, {"seed", 7}});
        QProcess shell;
        shell.start("sh", {"-c", "printf '%s\\n' " + command});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(QString::fromUtf8(shell.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts),
                 (QStringList{"headroom", "train", "--data", folder, "--name_pattern", pattern, "--seed", "7"}));
    }
};

HEADROOM_TEST(OptionFormTest)

} // namespace headroom::test

#include "OptionFormTest.moc"
