#include "runs/RunFolder.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/pages/configure/ImagePreview.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/KeyFigure.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QRadioButton>
#include <QSettings>

#include <fstream>

namespace headroom::test {

/// The Configure page in the whole window, as data of each task is opened.
class ConfigureTasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        std::string tickets = "text,label\n";
        std::string english;
        std::string german;
        for (int row = 0; row < 20; ++row) {
            tickets += fmt::format("My parcel number {} has not come,{}\n", row, row % 2 == 0 ? "late" : "lost");
            english += fmt::format("I count {} owls.\n", row);
            german += fmt::format("Ich zähle {} Eulen.\n", row);
            writeSound(m_folder / fmt::format("dictation/{}.wav", row), {tone(200 + (90 * row), 1.5)});
            m_folder.write(fmt::format("dictation/{}.txt", row), fmt::format("this is tone number {}", row));
        }
        m_folder.write("tickets.csv", tickets);
        m_folder.write("phrases/train.en", english);
        m_folder.write("phrases/train.de", german);
        writeShapes(m_folder / "shapes", {.width = 96, .height = 64}, 10, 3);
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>(m_engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup()
    {
        m_window.reset();
        QSettings("headroom", "window").clear();
    }

    void textsGetTheirOwnModelsOptionsAndJob()
    {
        QVERIFY(configure(m_folder / "tickets.csv", "Text classification on"));
        QCOMPARE(models(), "[BERT base], DistilGPT2, BioGPT");
        QVERIFY(!isUsable(*m_window, "max_seconds") && !isUsable(*m_window, "inputPreview"));
        QCOMPARE(placeholder("max_length"), "Auto: 512");
        QCOMPARE(figure("inputTypical") + ' ' + figure("inputLongest") + ' ' + figure("inputOver"), "50 90 None");
        QVERIFY(enter(*m_window, "max_length", "70"));
        QVERIFY(waitFor([&] { return figure("inputOver") == "25.0%"; }));
        saveScreenshots("configure-texts");

        QVERIFY(click(*m_window, "model-gpt2"));
        QVERIFY(click(*m_window, "referenceJobs"));
        pickFromMenu(2);
        QVERIFY(isUsable(*m_window, "preset-biomedical"));
        QCOMPARE(models(), "BERT base, DistilGPT2, [BioGPT]");
        saveScreenshot(*m_window, "configure-job");
    }

    void pairsShowWhatAutoCameTo()
    {
        QVERIFY(configure(m_folder / "phrases", "Text to text on"));
        QCOMPARE(models(), "[T5 small], NLLB 600M");
        QCOMPARE(placeholder("prefix"), "Auto: “translate English to German: ”");
        QCOMPARE(child<QComboBox>(*m_window, "metric_for_best_model").currentText(), "BLEU");
        saveScreenshots("configure-pairs");

        QVERIFY(click(*m_window, "model-m2m100"));
        QVERIFY(waitFor([&] { return placeholder("target_lang") == "Auto: deu_Latn"; }));
        QVERIFY(enter(*m_window, "target_lang", "hin_Deva"));
        QVERIFY(click(*m_window, "model-t5"));
        QVERIFY(enter(*m_window, "prefix", "summarize: "));
        QCOMPARE(flagsAfterData(), "--prefix 'summarize: ' --model google-t5/t5-small");
    }

    void transcriptsShowClipsAndTokens()
    {
        QVERIFY(configure(m_folder / "dictation", "Speech recognition on"));
        QCOMPARE(models(), "wav2vec2 base, [Whisper tiny]");
        QVERIFY(isUsable(*m_window, "inputPreview") && isUsable(*m_window, "targetTypical"));
        QVERIFY(!isUsable(*m_window, "inputTypical") && !isUsable(*m_window, "max_length"));
        QVERIFY(click(*m_window, "section-text"));
        QVERIFY(isUsable(*m_window, "max_length") && isUsable(*m_window, "source_lang"));
        saveScreenshots("configure-speech");
    }

    void imagesGetTheirOwnModelsOptionsAndJob()
    {
        QVERIFY(configure(m_folder / "shapes", "Image segmentation on"));
        QCOMPARE(models(), "[SegFormer b0], SegFormer b2");
        QCOMPARE(placeholder("image_size"), "Auto: 96×64");
        QVERIFY(!isUsable(*m_window, "max_seconds") && !isUsable(*m_window, "max_length"));
        QCOMPARE(titlesIn(*child<QComboBox>(*m_window, "metric_for_best_model").view()),
                 (QStringList{"Pixel accuracy", "Mean IoU", "Mean IoU per image", "Loss"}));
        QVERIFY(click(*m_window, "model-mit-b2"));
        QTest::keyClick(&child(*m_window, "image_size"), Qt::Key_Up);
        QCOMPARE(flagsAfterData(), "--image_size 128 --model nvidia/mit-b2");

        QVERIFY(click(*m_window, "referenceJobs"));
        const QList<QAction*> jobs = QApplication::activePopupWidget()->actions();
        QCOMPARE(std::ranges::count_if(jobs, &QAction::isVisible), 1);
        pickFromMenu(4);
        QCOMPARE(flagsAfterData(), "--preset segmentation");
        QVERIFY(configure(m_folder / "phrases", "Text to text on"));
        QCOMPARE(models(), "[T5 small], NLLB 600M");
    }

    void thePreviewOfImagesFollowsTheSizeAndTheAugmentation()
    {
        QVERIFY(configure(m_folder / "shapes", "Image segmentation on"));
        const auto& tiles = child<ImagePreview>(*m_window, "imagePreview").tiles();
        QVERIFY(waitFor([&] { return tiles.size() == 8; }));
        QCOMPARE(tiles[0].caption + ' ' + tiles[1].caption, "train-002.png Augmented");
        QVERIFY(tiles[1].picture != tiles[0].picture && tiles[1].picture != tiles[2].picture);
        QVERIFY(click(*m_window, "section-augmentation"));
        QVERIFY(!isUsable(*m_window, "augment_noise"));
        saveScreenshots("configure-images");

        QVERIFY(enter(*m_window, "augment_scale", "0") && enter(*m_window, "augment_color", "0"));
        QVERIFY(enter(*m_window, "augment_flip", "1"));
        QVERIFY(
            waitFor([&] { return tiles[3].picture == tiles[0].picture.transformed(QTransform::fromScale(-1, 1)); }));

        pick(child<QComboBox>(*m_window, "augment"), "No");
        QVERIFY(enter(*m_window, "image_size", "48"));
        QVERIFY(waitFor([&] { return tiles[0].picture.size() == QSize(48, 48); }));
        QCOMPARE(tiles[1].caption, "train-001.png");
        QVERIFY(!isUsable(*m_window, "augment_flip"));
    }

    void aClassifierLeftOverDoesNotDecideTheTask_data()
    {
        QTest::addColumn<QString>("card");
        QTest::newRow("a model") << "model-ast";
        QTest::newRow("a preset that names one") << "referenceJobs";
    }

    void aClassifierLeftOverDoesNotDecideTheTask()
    {
        QFETCH(const QString, card);
        std::string table = "file,sentence,speaker\n";
        for (int row = 0; row < 20; ++row) {
            writeSound(m_folder / fmt::format("read/ana-{}.wav", row), {tone(200 + (90 * row), 0.5)});
            table += fmt::format("ana-{0}.wav,this is tone number {0},s{1}\n", row, row % 5);
        }
        m_folder.write("read/metadata.csv", table);
        QVERIFY(configure("demo", "Audio classification on"));
        QVERIFY(click(*m_window, card));
        if (card == "referenceJobs") {
            pickFromMenu(0);
        }
        QVERIFY(configure(m_folder / "read", "Speech recognition on"));
        QCOMPARE(models(), "wav2vec2 base, [Whisper tiny]");
    }

    void aDroppedPresetNoLongerShapesTheData()
    {
        QVERIFY(configure("demo", "Audio classification on"));
        QVERIFY(click(*m_window, "referenceJobs"));
        pickFromMenu(1); // which holds nothing out
        QVERIFY(configure(m_folder / "phrases", "Text to text on phrases · 16 train, 4 validation"));
    }

    void otherDataDropsWhatCannotServeIt()
    {
        QVERIFY(configure("demo", "Audio classification on"));
        QVERIFY(click(*m_window, "referenceJobs"));
        pickFromMenu(0);
        QVERIFY(click(*m_window, "model-wav2vec2"));
        pick(child<QComboBox>(*m_window, "method"), "The head only");
        pick(child<QComboBox>(*m_window, "metric_for_best_model"), "Macro F1");
        QVERIFY(enter(*m_window, "max_seconds", "3"));
        QVERIFY(enter(*m_window, "batch_size", "7"));
        saveScreenshot(*m_window, "configure-audio");

        QVERIFY(configure(m_folder / "dictation", "Speech recognition on"));
        QCOMPARE(flagsAfterData(), "--max_seconds 3 --model facebook/wav2vec2-base-960h --method head --batch_size 7");
        QVERIFY(enter(*m_window, "max_seconds", "long")); // a wrong value must not hold up data that has no such field
        QVERIFY(configure(m_folder / "phrases", "Text to text on"));
        QCOMPARE(flagsAfterData(), "--batch_size 7");

        QVERIFY(click(*m_window, "anotherModel"));
        QVERIFY(enter(*m_window, "modelName", "someone/translator"));
        QVERIFY(configure(m_folder / "tickets.csv", "Text classification on"));
        QCOMPARE(models(), "[BERT base], DistilGPT2, BioGPT");
    }

    void aRunFileKeepsItsOwnModel()
    {
        QVERIFY(configure("demo", "Audio classification on"));
        const auto file = m_folder.write("job.json", R"({"data": "phrases", "model": "someone/translator"})");
        QVERIFY(configure(file, "Text to text on"));
        QCOMPARE(flagsAfterData(), "--model someone/translator");
    }

    void theStatusBarFollowsAnEvaluation()
    {
        QVERIFY(
            configure(m_folder.write("run.json", R"({"data": "phrases", "output_dir": "owls"})"), "Text to text on"));
        QVERIFY(click(*m_window, "start"));
        QVERIFY(comesToSay("owls · training, step 7 of 100 · 41 s left"));
        const RunEvent event{.step = 7,
                             .body = PhaseEvent{.phase = Phase::Evaluate, .done = 1, .total = 4, .secondsLeft = 30}};
        std::ofstream(RunFolder(m_folder / "owls").eventsFile(), std::ios::app) << toText(toJson(event)) << '\n';
        QVERIFY(comesToSay("owls · evaluating (1 of 4, 30 s left), step 7 of 100 · 41 s left"));
    }

private:
    /// Waits for a label that starts so.
    bool comesToSay(const QString& text) const
    {
        const auto says = [&](const QLabel* label) { return label->text().startsWith(text); };
        return waitFor([&] { return std::ranges::any_of(m_window->findChildren<QLabel*>(), says); });
    }

    bool configure(const std::filesystem::path& source, const QString& subtitle) const
    {
        m_window->open(QString::fromStdString(source));
        return comesToSay(subtitle) && click(*m_window, "page-configure") &&
               waitFor([&] { return isUsable(*m_window, "start"); });
    }

    /// The cards in view, with the chosen one in brackets.
    QString models() const
    {
        QStringList titles;
        for (const QRadioButton* card : m_window->findChildren<QRadioButton*>(QRegularExpression("^model-"))) {
            if (card->isVisible()) {
                titles << (card->isChecked() ? '[' + card->accessibleName() + ']' : card->accessibleName());
            }
        }
        return titles.join(", ");
    }

    QString figure(const QString& name) const { return child<KeyFigure>(*m_window, name).value(); }

    QString placeholder(const QString& name) const
    {
        return child(*m_window, name).parentWidget()->findChild<QLineEdit*>()->placeholderText();
    }

    QString flagsAfterData() const
    {
        return click(*m_window, "copyCommand") ? QString("--" + QApplication::clipboard()->text().section(" --", 2))
                                               : QString();
    }

    void saveScreenshots(const QString& name) const
    {
        saveScreenshot(*m_window, name + "-small");
        m_window->resize(1440, 1240);
        saveScreenshot(*m_window, name);
    }

    ScratchFolder m_folder;
    ScriptedEngine m_engine;
    std::unique_ptr<MainWindow> m_window;
};

HEADROOM_TEST(ConfigureTasksTest)

} // namespace headroom::test

#include "ConfigureTasksTest.moc"
