#include "core/Units.h"
#include "system/Memory.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/ui/CountingEngine.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/Pace.h"
#include "ui/itemmodels/ClipTableModel.h"
#include "ui/shell/MainWindow.h"

#include <QElapsedTimer>
#include <QScrollBar>

#include <atomic>
#include <fstream>
#include <thread>

namespace headroom::test {
namespace {

constexpr int Clips = 200'000;
constexpr int Classes = 50;

std::string wavHeader(std::uint32_t rate, std::uint32_t frames)
{
    const auto number = [](std::uint32_t value, int bytes) {
        std::string text;
        for (int byte = 0; byte < bytes; ++byte) {
            text += static_cast<char>(value >> (8 * byte));
        }
        return text;
    };
    return "RIFF" + number(36 + (2 * frames), 4) + "WAVEfmt " + number(16, 4) + number(1, 2) + number(1, 2) +
           number(rate, 4) + number(2 * rate, 4) + number(2, 2) + number(16, 2) + "data" + number(2 * frames, 4);
}

std::string pcmOf(const Waveform& sound)
{
    std::string bytes;
    for (const float sample : sound.samples) {
        const auto value = static_cast<std::uint16_t>(static_cast<std::int16_t>(sample * 32'767));
        bytes += {static_cast<char>(value & 0xFF), static_cast<char>(value >> 8)};
    }
    return bytes;
}

} // namespace

/// Benchmarks, which run only with HEADROOM_BENCHMARK set: the whole window on 200,000 clips or pairs, and on a
/// recording of three hours. They write 0.8 and 1 GiB under the temporary folder.
class LargeDataPaceTest : public QObject {
    Q_OBJECT

    const ClipTableModel& clips() const
    {
        return dynamic_cast<const ClipTableModel&>(*child<QAbstractItemView>(*m_window, "clipGrid").model());
    }

    void scrollThrough(const QString& name)
    {
        QScrollBar* bar = child<QAbstractItemView>(*m_window, name).verticalScrollBar();
        for (int step = 0; step < 200; ++step) {
            bar->setValue(step % 10 == 0 ? bar->maximum() / 200 * step : bar->value() + (3 * bar->singleStep()));
            spinUntil([] { return true; }, 15ms);
        }
    }

    /// Runs one step of a benchmark until the rows have settled, and reports on it.
    auto phasesWatchedBy(StallWatch& stalls) const
    {
        return [this, &stalls](const char* name, const std::function<void()>& act) {
            QElapsedTimer clock;
            clock.start();
            act();
            spinUntil([&] { return !clips().isBusy(); });
            qInfo("%-26s took %6lld ms; longest stall %3lld ms", name, clock.elapsed(), stalls.take());
        };
    }

    CountingEngine m_engine;
    std::unique_ptr<MainWindow> m_window;

private Q_SLOTS:
    void init()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        m_window = std::make_unique<MainWindow>(m_engine);
        m_window->resize(1440, 900);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        // Fonts, icons and the first transforms are loaded once, and are no cost of the data.
        m_window->open("demo");
        spinUntil([&] { return child<QLabel>(*m_window, "clipFacts").text().contains("peak"); }, 1s);
    }

    void cleanup() { m_window.reset(); }

    void manyClips()
    {
        const ScratchFolder folder;
        for (int i = 0; i < Clips; ++i) {
            const auto frames = static_cast<std::uint32_t>(100 + (i % 900));
            folder.write(fmt::format("species {}/site{}_{}.wav", i % Classes, i % 37, i),
                         wavHeader(8000, frames) + pcmOf(noise(i, frames / 8000.0, 8000)));
        }
        const std::int64_t before = settledBytes();
        StallWatch stalls;
        const auto phase = phasesWatchedBy(stalls);

        QElapsedTimer sinceOpening;
        sinceOpening.start();
        phase("first rows", [&] {
            m_window->open(QString::fromStdString(folder.path()));
            spinUntil([&] { return clips().rowCount() > 0 && clips().dataset()->root == folder.path(); }, 0ms);
            m_window->repaint();
            qInfo("First rows after %lld ms", sinceOpening.elapsed());
        });
        saveScreenshot(*m_window, "data-large-first-rows");
        stalls.take();
        phase("the scan", [&] {
            spinUntil([&] { return clips().rowCount() == Clips; });
            qInfo("All rows after %lld ms", sinceOpening.elapsed());
        });
        qInfo("The index and its order: %s resident", formatBytes(settledBytes() - before).c_str());
        stalls.take();

        phase("scrolling the grid", [&] { scrollThrough("clipGrid"); });
        phase("showing the list", [&] { QVERIFY(click(*m_window, "showList")); });
        phase("scrolling the list", [&] { scrollThrough("clipTable"); });
        auto& table = child<QTableView>(*m_window, "clipTable");
        phase("sorting the list", [&] { table.sortByColumn(ClipTableModel::LengthColumn, Qt::DescendingOrder); });
        phase("selecting all rows", [&] { QTest::keyClick(&table, Qt::Key_A, Qt::ControlModifier); });
        phase("showing the grid", [&] { QVERIFY(click(*m_window, "showGrid")); });
        phase("sorting the grid", [&] { table.sortByColumn(ClipTableModel::FileColumn, Qt::AscendingOrder); });
        auto& search = child<QLineEdit>(*m_window, "clipSearch");
        phase("searching", [&] {
            for (const char letter : std::string_view("site12_")) {
                QTest::keyClick(&search, letter);
                spinUntil([] { return true; }, 150ms);
            }
        });
        phase("clearing the search", [&] { search.clear(); });
        phase("choosing a class", [&] { clickRow(child<QAbstractItemView>(*m_window, "classList"), 3); });
        phase("showing the charts", [&] { QVERIFY(click(*m_window, "showCharts")); });
        phase("choosing a bar", [&] { QTest::keyClick(&child(*m_window, "rateChart"), Qt::Key_Space); });
        phase("the rest of the check", [&] { spinUntil([&] { return !isUsable(*m_window, "checkSounds"); }); });
        phase("excluding a clip", [&] {
            QVERIFY(click(*m_window, "excludeClips"));
            spinUntil([&] { return clips().dataset()->entries.size() == Clips - 1; });
        });
        saveScreenshot(*m_window, "data-large");
        stalls.take();
        phase("opening other data", [&] {
            m_window->open("demo");
            spinUntil([&] { return clips().rowCount() > 0 && clips().dataset()->synthetic; }, 1s);
        });
    }

    void manyPairs()
    {
        const ScratchFolder folder;
        for (const std::string_view language : {"en", "de"}) {
            std::string lines;
            for (int i = 0; i < Clips; ++i) {
                for (int word = 0; word < 5 + (i % 37); ++word) {
                    lines += fmt::format("{}{} ", language, (i + word) % (1000 + word));
                }
                lines += fmt::format("{}\n", i);
            }
            folder.write(fmt::format("train.{}", language), lines);
        }
        StallWatch stalls;
        const auto phase = phasesWatchedBy(stalls);
        phase("opening", [&] {
            m_window->open(QString::fromStdString(folder.path()));
            spinUntil([&] { return clips().rowCount() == Clips && isUsable(*m_window, "inputTokens"); });
        });
        phase("scrolling the list", [&] { scrollThrough("clipTable"); });
        auto& table = child<QTableView>(*m_window, "clipTable");
        phase("sorting by length", [&] { table.sortByColumn(ClipTableModel::LengthColumn, Qt::DescendingOrder); });
        phase("searching", [&] { QVERIFY(enter(*m_window, "clipSearch", "de12")); });
        phase("clearing the search", [&] { QVERIFY(enter(*m_window, "clipSearch", "")); });
        phase("excluding a pair", [&] {
            QVERIFY(click(*m_window, "excludeClips"));
            spinUntil([&] { return clips().dataset()->entries.size() == Clips - 1; });
        });
    }

    void threeHours()
    {
        constexpr std::uint32_t Rate = 48'000;
        constexpr std::uint32_t Minutes = 180;
        const ScratchFolder folder;
        {
            Waveform minute = noise(1, 60, Rate);
            std::ranges::transform(minute.samples, minute.samples.begin(), [](float sample) { return sample / 200; });
            std::ofstream file(folder / "night.wav", std::ios::binary);
            file << wavHeader(Rate, Minutes * 60 * Rate);
            std::string labels;
            for (std::uint32_t i = 0; i < Minutes; ++i) {
                Waveform sound = minute;
                if (const int hertz = i % 2 == 0 ? 1000 : 5000; i % 7 < 2) {
                    std::ranges::copy(tone(hertz, 2, Rate).samples, sound.samples.begin());
                    labels += fmt::format("{}\t{}\t{}\n\\\t{}\t{}\n", 60 * i, (60 * i) + 2, i % 2 == 0 ? "owl" : "wren",
                                          hertz - 400, hertz + 400);
                }
                file << pcmOf(sound);
            }
            folder.write("night.txt", labels);
        }
        const std::int64_t before = settledBytes();
        std::atomic<std::int64_t> most = before;
        const std::jthread sampler([&most](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) {
                most = std::max(most.load(), residentBytes());
            }
        });
        StallWatch stalls;
        QElapsedTimer clock;
        clock.start();
        m_window->open(QString::fromStdString(folder.path()));
        spinUntil([&] { return isUsable(*m_window, "wholeRecording"); }, 0ms);
        qInfo("Opened after %lld ms", clock.restart());
        QVERIFY(click(*m_window, "wholeRecording"));
        spinUntil([&] { return child<QLabel>(*m_window, "clipNote").text().startsWith("A recording of 3 h"); });
        qInfo("Overview whole after %lld ms", clock.restart());
        qint64 longest = stalls.take();
        saveScreenshot(*m_window, "data-three-hours");
        stalls.take();

        auto& plot = child<ClipPlot>(*m_window, "clipPlot");
        const QCPColorMapData* detail = plot.findChildren<QCPColorMap*>().at(1)->data();
        Q_EMIT plot.seekRequested(5461);
        QStringList times;
        while (plot.canZoomIn()) {
            clock.restart();
            QVERIFY(click(*m_window, "zoomIn"));
            spinUntil([&] { return !detail->isEmpty() && detail->keyRange().size() < 1.5 * plot.view().size(); }, 0ms);
            times << QString::number(clock.elapsed());
        }
        longest = std::max(longest, stalls.take());
        qInfo("Each zoom step in ms: %s", qPrintable(times.join(", ")));
        qInfo("Most added to the resident set: %s; longest stall %lld ms", formatBytes(most - before).c_str(), longest);
    }
};

HEADROOM_TEST(LargeDataPaceTest)

} // namespace headroom::test

#include "LargeDataPaceTest.moc"
