#include "core/Random.h"
#include "core/Units.h"
#include "system/Folders.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/support/WrittenRun.h"
#include "tests/ui/Pace.h"
#include "tests/ui/ResultsDesk.h"
#include "ui/widgets/KeyFigure.h"

#include <QElapsedTimer>
#include <QScrollBar>

#include <cmath>
#include <numeric>

namespace headroom::test {
namespace {

constexpr int Classes = 50;
constexpr int Rate = 16'000;

/// Every example is held out, and is a window of one recording. About a third are classified wrongly.
void writeRun(const ResultsDesk& desk, const std::filesystem::path& folder, int examples)
{
    writeSound(desk.scratch / "data/night.wav", {noise(0, 10, Rate)});
    Dataset dataset{.source = desk.scratch / "data", .root = desk.scratch / "data"};
    for (int label = 0; label < Classes; ++label) {
        dataset.classes.push_back(fmt::format("species {}", label));
    }
    for (int row = 0; row < examples; ++row) {
        dataset.entries.push_back({.id = fmt::format("night.wav#{}", row),
                                   .label = row % Classes,
                                   .split = Split::Validation,
                                   .audio = {.sampleRate = Rate, .channels = 1, .frames = Rate},
                                   .portion = Portion::Window,
                                   .start = row});
    }
    const auto judge = [](const Entry& entry) {
        Random random(0, Stream::Demo, {entry.start});
        std::vector<float> odds(Classes);
        for (int label = 0; label < Classes; ++label) {
            odds[label] = static_cast<float>(std::exp(2 * (random.normal() + (label == entry.label ? 2.7 : 0))));
        }
        const float sum = std::reduce(odds.begin(), odds.end());
        std::ranges::transform(odds, odds.begin(), [sum](float each) { return each / sum; });
        return odds;
    };
    WrittenRun(folder, dataset, {{"data", dataset.root.string()}}).classify(10, 1, judge).end();
}

} // namespace

/// A benchmark, which runs only with HEADROOM_BENCHMARK set: the Results page on few examples and on ten times as many.
class LargeResultsPaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void manyExamples_data()
    {
        QTest::addColumn<int>("examples");
        QTest::newRow("10000") << 10'000;
        QTest::newRow("100000") << 100'000;
    }

    void manyExamples()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        QFETCH(const int, examples);
        ResultsDesk desk;
        // Fonts, icons and the first transforms are loaded once, and are no cost of the run.
        writeRun(desk, desk.run, 1000);
        QVERIFY(desk.open("examplePlot"));
        desk.run = desk.scratch / "large";
        writeRun(desk, desk.run, examples);
        const std::int64_t before = settledBytes();

        StallWatch stalls;
        std::int64_t most = before;
        const auto phase = [&](const char* name, const std::function<void()>& act,
                               const std::function<bool()>& isDone) {
            QElapsedTimer clock;
            clock.start();
            act();
            spinUntil(
                [&] {
                    most = std::max(most, residentBytes());
                    return isDone();
                },
                0ms);
            qInfo("%-22s took %5lld ms; longest stall %3lld ms", name, clock.elapsed(), stalls.take());
        };
        const auto lists = [&desk](const char* words) {
            return [&desk, words] { return desk.says(words) && isUsable(desk.page, "relabelExample"); };
        };
        const QString total = QString::fromStdString(formatCount(examples) + " right");
        phase("the matrix", [&] { desk.feed.open(desk.run); }, [&] { return desk.says(total); });
        phase("its intervals", [] {}, [&] { return desk.says("with 95% intervals"); });
        phase("the curves", [&] { QVERIFY(click(desk.page, "showClasses")); }, [] { return true; });
        phase("the mistakes", [&] { QVERIFY(click(desk.page, "showMistakes")); }, lists("most confident"));
        QScrollBar* bar = desk.table("examples").verticalScrollBar();
        int step = 0;
        phase(
            "scrolling, 200 jumps", [] {},
            [&] {
                bar->setValue(bar->maximum() / 200 * ++step);
                return step >= 200;
            });
        phase("the suspects", [&] { QVERIFY(click(desk.page, "showSuspects")); }, lists("least believed"));
        qInfo("Added to the resident set: %s at most, %s at the end. The predictions and the index take %s.",
              formatBytes(most - before).c_str(), formatBytes(std::max(settledBytes() - before, 0L)).c_str(),
              formatBytes(folderBytes(desk.run)).c_str());
    }
};

HEADROOM_TEST(LargeResultsPaceTest)

} // namespace headroom::test

#include "LargeResultsPaceTest.moc"
