#include "core/Presets.h"

#include "core/ModelCatalog.h"
#include "core/Resources.h"
#include "tests/support/Suite.h"

namespace headroom {

class PresetsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void suitEveryModelOfTheCatalog()
    {
        for (const CatalogModel& model : modelCatalog()) {
            QVERIFY(resource(fmt::format("models/{}/config.json", model.name)));
            for (const TaskKind task : model.tasks) {
                double fewerEpochs = 0;
                for (const char* preset : {"quick", "balanced", "best"}) {
                    const Options options = withDefaults(withTask({{"preset", preset}}, task), model.kind);
                    QVERIFY(options.isSet("learning_rate") && options.isSet("num_train_epochs"));
                    QCOMPARE_GT(options.number("num_train_epochs"), fewerEpochs);
                    fewerEpochs = options.number("num_train_epochs");
                    QVERIFY(!infoOf(task).hasTexts() || !options.flag("augment"));
                }
            }
        }
        QVERIFY(withDefaults({{"preset", "best"}}, "ast").flag("augment"));
    }

    void eachTasksOwnModelIsOfferedForIt()
    {
        for (const TaskInfo& task : taskTable()) {
            const CatalogModel* model = findCatalogModel(task.model);
            QVERIFY(model != nullptr && std::ranges::count(model->tasks, task.kind) == 1);
        }
    }

    void aTranscriberHasItsOwnRate()
    {
        for (const char* kind : {"whisper", "wav2vec2"}) {
            QCOMPARE_LT(withDefaults(withTask({}, TaskKind::SpeechRecognition), kind).number("learning_rate"),
                        withDefaults({}, kind).number("learning_rate"));
        }
    }

    void theBiomedicalJob()
    {
        const Options job = withDefaults(withTask({{"preset", "biomedical"}}, TaskKind::TextClassification), "biogpt");
        QVERIFY(isJobPreset("biomedical"));
        QCOMPARE(job.text("model"), "microsoft/biogpt");
        QCOMPARE(job.integer("batch_size"), 2 * 32);
        QCOMPARE(job.text("lr_scheduler_type"), "inverse_sqrt");
        QCOMPARE(job.text("metric_for_best_model"), "roc_auc");
        QVERIFY(job.isSet("class_weights") && job.isSet("early_stopping_patience"));
    }

    void theTranslationJobAlsoTranscribes()
    {
        const Options chosen{{"preset", "translation"}};
        const Options text = withDefaults(withTask(chosen, TaskKind::TextToText), "t5");
        QVERIFY(isJobPreset("translation"));
        QCOMPARE(text.text("model"), "google-t5/t5-small");
        QCOMPARE(text.text("metric_for_best_model"), "bleu");
        QCOMPARE(text.number("warmup_ratio"), 0);
        QVERIFY(!text.isSet("eval_fraction"));

        const Options speech = withDefaults(withTask(chosen, TaskKind::SpeechRecognition), "whisper");
        QCOMPARE(speech.text("model"), "openai/whisper-tiny");
        QCOMPARE(speech.text("metric_for_best_model"), "cer");
        QCOMPARE(speech.number("learning_rate"), 2e-5);
    }
};

HEADROOM_TEST(PresetsTest)

} // namespace headroom

#include "PresetsTest.moc"
