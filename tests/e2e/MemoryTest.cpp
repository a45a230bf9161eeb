#include "core/Error.h"
#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::Words;

constexpr std::int64_t MiB = 1 << 20;

struct Outcome : test::Outcome {
    std::int64_t peakBytes = 0; ///< its resident set's, as the kernel gave it at the exit
};

Words operator+(Words words, const Words& more)
{
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

} // namespace

/// The memory promise, as the system sees the real program keep it.
class MemoryTest : public QObject {
    Q_OBJECT

    static std::string device()
    {
        QFETCH_GLOBAL(const QString, device);
        return device.toStdString();
    }

    Outcome run(const Words& arguments) const
    {
        const fs::path status = m_scratch.write("last-status", "");
        Outcome outcome{test::Program(test::withStandIn("last-status", {{"LAST_STATUS", status}}), m_scratch.path(),
                                      arguments + Words{"--device", device(), "--json"})
                            .finish()};
        const QRegularExpressionMatch peak =
            QRegularExpression(R"(VmHWM:\s*(\d+) kB)").match(QString::fromStdString(test::contentOf(status)));
        if (!peak.hasMatch()) {
            throw failure("The program did not exit: {}", outcome.err);
        }
        outcome.peakBytes = peak.captured(1).toLongLong() * 1024;
        return outcome;
    }

    /// On the device that trains.
    static std::int64_t peakOf(const Outcome& outcome)
    {
        return device() == "cpu" ? outcome.peakBytes
                                 : outcome.json().at("memory").at("peak_vram_bytes").get<std::int64_t>();
    }

    /// The first is always the longest.
    std::string writeClips(const std::string& folder, int count, int lengths) const
    {
        for (int clip = 0; clip < count; ++clip) {
            test::writeSound(m_scratch / fmt::format("{}/{}/{}.wav", folder, clip % 2, clip),
                             {test::noise(clip, 1 - (0.0009 * (clip % lengths)))});
        }
        return folder;
    }

    test::ScratchFolder m_scratch;
    bool m_hasGpu = false;

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("device");
        QTest::newRow("cpu") << "cpu";
        QTest::newRow("cuda") << "cuda";
    }

    void initTestCase()
    {
        m_hasGpu = test::Program(m_scratch.path(), {"doctor", "--json"}).finish().json().at("devices").size() > 1;
    }

    void init()
    {
        if (device() == "cuda" && !m_hasGpu) {
            QSKIP("There is no CUDA device");
        }
    }

    void memoryIsFlat()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        const auto peak = [&](const std::string& data, const std::string& steps) {
            const Outcome outcome = run({"train",
                                         "--model",
                                         test::fixture("models/wav2vec2-base").string(),
                                         "--data",
                                         data,
                                         "--max_steps",
                                         steps,
                                         "--batch_size",
                                         "4",
                                         "--micro_batch_size",
                                         "2",
                                         "--eval_batch_size",
                                         "2",
                                         "--threads",
                                         "1",
                                         "--freeze_feature_encoder",
                                         "false",
                                         "--eval_steps",
                                         "0.5",
                                         "--save_steps",
                                         "0.5"});
            return outcome.exitCode == 0 ? peakOf(outcome) : -1;
        };
        const std::int64_t plain = peak(writeClips("few", 100, 1), "25");
        QCOMPARE_GT(plain, 0);
        for (const std::int64_t other : {peak(writeClips("many", 1000, 1), "25"), peak("few", "250"),
                                         peak(writeClips("varied", 1000, 1000), "250")}) {
            qInfo("%+.1f MiB", static_cast<double>(other - plain) / MiB);
            QCOMPARE_GT(other, 0);
            QCOMPARE_LE(other - plain, std::max(16 * MiB, plain / 50));
        }
    }

    void aBudgetIsRefusedOrKept()
    {
        const std::string option = device() == "cpu" ? "memory_budget" : "vram_budget";
        const std::string folder = "budgeted-" + device();
        const Words job{"--data", "demo", "--max_steps", "3", "--max_seconds", "6", "--output_dir", folder};
        const auto memoryOf = [](const Json& plan) { return device() == "cpu" ? plan : plan.at("vram"); };

        const Outcome plan = run(Words{"plan", "--" + option, "100MiB"} + job);
        EXPECT_EXIT(plan, 3);
        QCOMPARE(plan.json().at("fits"), Json(false));
        const Outcome refused = run(Words{"train", "--" + option, "100MiB"} + job);
        EXPECT_EXIT(refused, 3);
        QVERIFY(!fs::exists(m_scratch / folder));

        REQUIRE_TRUE_RESIDENT_SET();
        const QString message = QString::fromStdString(refused.err);
        const QString named = QRegularExpression(R"(that would do is (\S+)\.)").match(message).captured(1);
        for (const std::string& budget :
             {named.toStdString(), memoryOf(plan.json()).at("minimum_budget_bytes").dump()}) {
            fs::remove_all(m_scratch / folder);
            const Outcome kept = run(Words{"train", "--" + option, budget} + job);
            EXPECT_EXIT(kept, 0);
            const Json memory = kept.json().at("memory");
            const bool onCpu = device() == "cpu";
            const auto forecast =
                memory.at(onCpu ? "predicted_peak_bytes" : "predicted_peak_vram_bytes").get<std::int64_t>();
            QCOMPARE_LE(peakOf(kept), memory.at(onCpu ? "budget_bytes" : "vram_budget_bytes").get<std::int64_t>());
            QCOMPARE_LE(std::abs(forecast - peakOf(kept)), peakOf(kept) / 10);
            QCOMPARE_LE(std::abs(memory.at("peak_bytes").get<std::int64_t>() - kept.peakBytes), 2 * MiB);
            QCOMPARE(kept.err.find("Memory ran out"), std::string::npos);
        }
        EXPECT_EXIT(run({"evaluate", folder, "demo", "--" + option, "50MiB"}), 3);
    }

    void theLeastBudgetHoldsWhenLongClipsMeet()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        for (int clip = 0; clip < 600; ++clip) {
            test::writeSound(m_scratch / fmt::format("skewed/{}/{:03}.wav", clip < 64 ? "a" : "b", clip),
                             {test::noise(clip, clip < 64 ? 10 : 0.1)});
        }
        const Words job{"--model",         test::fixture("models/wav2vec2-base").string(),
                        "--data",          "skewed",
                        "--method",        "head",
                        "--batch_size",    "64",
                        "--eval_fraction", "0",
                        "--max_steps",     "3",
                        "--threads",       "1"};
        for (const Words& how : {Words{"--shuffle", "false"}, Words{"--augment", "true", "--mixup_alpha", "0.4"}}) {
            const Json least = run(Words{"plan"} + job + how).json().at("minimum_budget_bytes");
            const Outcome kept = run(Words{"train", "--memory_budget", least.dump()} + job + how);
            EXPECT_EXIT(kept, 0);
            QCOMPARE_LE(kept.peakBytes, least.get<std::int64_t>());
        }
    }

    void aPlanHasTheKeysOfTheContract()
    {
        const Outcome outcome = run({"plan", "--data", "demo", "--preset", "sound"});
        EXPECT_EXIT(outcome, 0);
        const Json plan = outcome.json();
        std::int64_t owned = 0;
        for (const Json& bytes : plan.at("owners")) {
            owned += bytes.get<std::int64_t>();
        }
        QCOMPARE(plan.at("predicted_peak_bytes"), Json(owned));
        QVERIFY(plan.at("minimum_budget_bytes") < plan.at("budget_bytes"));
        QVERIFY(plan.at("micro_batch_size") <= 32 && plan.at("levers").is_array());
        QVERIFY(plan.at("estimated_seconds") > 0 && plan.at("disk_bytes") > 900 * MiB);
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_LT(outcome.peakBytes, plan.at("minimum_budget_bytes").get<std::int64_t>() / 2);
    }

    void doctorNamesWhoeverElseHoldsMemory()
    {
        const std::string pid = std::to_string(QCoreApplication::applicationPid());
        test::ScopedEnvironment environment;
        environment.set("LD_LIBRARY_PATH", (test::buildFolder() / "standin").string());
        environment.set("STAND_IN_HOLDER", pid);
        environment.set("CUDA_VISIBLE_DEVICES", "-1");
        EXPECT_TEXT(test::Program(m_scratch.path(), {"doctor"}).finish().out,
                    "e2e_tests, pid " + pid + ", holds 11.0 of 15.0 GiB");

        // The list is of the largest few, so this process must be among them, or they all hold more.
        const std::vector<char> held(200 * MiB, 1);
        const Json report = test::Program(m_scratch.path(), {"doctor", "--json"}).finish().json();
        QCOMPARE(report.at("gpus").at(0).at("others").size(), 1);
        QCOMPARE(report.at("gpus").at(1).at("others").size(), 0);
        const Json others = report.at("memory").at("others");
        QVERIFY(std::ranges::any_of(others, [&](const Json& each) { return each.at("pid").dump() == pid; }) ||
                others.at(2).at("bytes") > held.size());
    }
};

HEADROOM_TEST(MemoryTest)

} // namespace headroom

#include "MemoryTest.moc"
