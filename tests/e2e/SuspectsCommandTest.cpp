#include "tests/e2e/Program.h"
#include "tests/support/Corpus.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Suite.h"
#include "tests/support/WrittenRun.h"

namespace headroom {

using test::Outcome;

class SuspectsCommandTest : public QObject {
    Q_OBJECT

    Outcome run(const test::Words& arguments) const { return test::Program(m_scratch.path(), arguments).finish(); }

    test::Corpus m_corpus{"train/cat/a.wav", "train/dog/b.wav", "val/cat/c.wav", "val/dog/d.wav"};
    test::ScratchFolder m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        const Dataset dataset = m_corpus.open();
        test::WrittenRun(m_scratch / "run", dataset, {{"data", m_corpus.path().string()}})
            .classify(10, 0.5, [](const Entry&) { return std::vector{0.75F, 0.25F}; })
            .end();
    }

    void listsTheLeastBelievedFirst()
    {
        const Outcome outcome = run({"suspects", "run"});
        EXPECT_EXIT(outcome, 0);
        EXPECT_TEXT(outcome.out, "step-10 of run");
        EXPECT_TEXT(outcome.out, " 25.000%  val/dog/d.wav: labelled dog; the model says cat\n 75.000%  val/cat/c.wav");
    }

    void givesAsManyAsAskedInJson()
    {
        const Json json = run({"suspects", "run", "--top", "1", "--json"}).json();
        QCOMPARE(json.at("examples"), Json(2));
        QCOMPARE(json.at("suspects").size(), 1U);
        Json suspect = json.at("suspects").front();
        QCOMPARE(suspect.at("run_dir"), json.at("runs").front().at("run_dir"));
        suspect.erase("run_dir");
        QCOMPARE(suspect.dump(), R"({"id":"val/dog/d.wav","labels":["dog"],"label":"dog","probability":0.25,)"
                                 R"("predicted":"cat","confidence":0.75})");
    }

    void refusesBadInput()
    {
        for (const char* count : {"0", "many", "3.5"}) {
            const Outcome outcome = run({"suspects", "run", "--top", count});
            EXPECT_EXIT(outcome, 2);
            EXPECT_TEXT(outcome.err, "--top takes a whole number");
        }
        const Outcome outcome = run({"suspects", "."});
        EXPECT_EXIT(outcome, 2);
        EXPECT_TEXT(outcome.err, "is not a run folder");
    }
};

HEADROOM_TEST(SuspectsCommandTest)

} // namespace headroom

#include "SuspectsCommandTest.moc"
