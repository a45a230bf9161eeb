#include "cluster/Launcher.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Suite.h"
#include "tests/support/ThreadTeam.h"

#include <array>
#include <cmath>

namespace headroom {
namespace {

/// What each of three ranks ends on, if it does `work` and shares whatever that throws.
std::vector<Error> endsOf(const std::function<void(Team&)>& work)
{
    std::vector<Error> ends(3, failure("nothing"));
    test::onEachRank({"a", "a", "a"}, [&](Team& team) {
        try {
            work(team);
        } catch (const Error& error) {
            ends[team.rank()] = team.share(error);
        }
    });
    return ends;
}

} // namespace

class TeamTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sharesCoverAListEvenlyAndInOrder()
    {
        for (int ranks = 1; ranks <= 9; ++ranks) {
            for (std::int64_t count = 0; count <= 40; ++count) {
                std::int64_t next = 0;
                for (Share share{.ranks = ranks}; share.rank < ranks; ++share.rank) {
                    QCOMPARE(share.first(count), next);
                    QCOMPARE_LE(share.size(count), share.largest(count));
                    QCOMPARE_GE(share.size(count), share.largest(count) - 1);
                    next += share.size(count);
                }
                QCOMPARE(next, count);
            }
        }
    }

    void ranksKnowTheirPlaceOnTheirMachine()
    {
        std::vector<std::pair<int, int>> seats(4);
        test::onEachRank({"a", "b", "a", "a"}, [&](const Team& team) {
            seats[team.rank()] = {team.seat().placeOnMachine, team.seat().ranksOnMachine};
        });
        QCOMPARE(seats, (std::vector<std::pair<int, int>>{{0, 3}, {0, 1}, {1, 3}, {2, 3}}));
    }

    void aMeetingKeepsNumbersAndNamesAsTheyAre()
    {
        const std::array<Json, 3> brought{0.1 + 0.2, NAN, "caf\xE9"};
        std::array<std::vector<Json>, 3> heard;
        test::onEachRank({"a", "a", "a"},
                         [&](Team& team) { heard.at(team.rank()) = team.meet("test", brought.at(team.rank())); });
        for (const std::vector<Json>& all : heard) {
            QCOMPARE(all.at(0), brought[0]);
            QVERIFY(std::isnan(all.at(1).get<double>()));
            QCOMPARE(all.at(2), brought[2]);
        }
    }

    void aFailureReachesTheOthersWhereverTheyWait()
    {
        for (const Error& end : endsOf([](Team& team) {
                 team.meet("first");
                 if (team.rank() == 2) {
                     throw Error(ErrorKind::OverBudget, "No room.");
                 }
                 team.sumBucket(4);
             })) {
            QCOMPARE(end.kind(), ErrorKind::OverBudget);
            QCOMPARE(end.what(), "Rank 2: No room.");
        }
    }

    void aFailureOutweighsAStop()
    {
        for (const Error& end : endsOf([](const Team& team) {
                 throw team.leads() ? Error(ErrorKind::Stopped, "") : badInput("Fault {}.", team.rank());
             })) {
            QCOMPARE(end.what(), "Rank 1: Fault 1.");
        }
    }

    void ranksThatAreOutOfStepSaySo()
    {
        for (const Error& end : endsOf([](Team& team) { team.meet(team.rank() == 1 ? "lunch" : "work"); })) {
            EXPECT_TEXT(end.what(), "rank 0 came to `work`, and rank 1 to `lunch`");
        }
    }

    void aTeamOfOneForgetsAFailure()
    {
        Team team;
        QCOMPARE(team.share(failure("The first run's.")).what(), "The first run's.");
        QCOMPARE(team.fromLeader("the next run", 7), Json(7));
    }

    void allEndWithTheLeadersExitCode()
    {
        std::array<int, 2> codes{};
        test::onEachRank({"a", "b"}, [&](Team& team) { codes.at(team.rank()) = team.disband(team.leads() ? 130 : 0); });
        QCOMPARE(codes, (std::array{130, 130}));
    }

    void aFileIsPassedInPieces()
    {
        const test::ScratchFolder scratch;
        std::string large;
        for (int number = 0; large.size() < 5 * test::SmallBucketFloats * sizeof(float); ++number) {
            large += std::to_string(number);
        }
        const std::array files{scratch.write("0", large + large), scratch.write("1", "other"),
                               scratch.write("2", large)};
        test::onEachRank({"a", "b", "c"}, [&](Team& team) { team.passFile(2, files.at(team.rank())); });
        QCOMPARE(test::contentOf(files[0]), large);
        QCOMPARE(test::contentOf(files[1]), "other");
    }

    void aLauncherIsKnownByItsVariables_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::addColumn<bool>("several");
        const auto row = [](const char* name, const QString& settings, bool several) {
            QTest::newRow(name) << settings.split(' ', Qt::SkipEmptyParts) << several;
        };
        row("a desktop", "", false);
        row("MPICH", "PMI_SIZE=2", true);
        row("Open MPI", "OMPI_COMM_WORLD_SIZE=2", true);
        row("srun", "SLURM_STEP_NUM_TASKS=4", true);
        row("a batch script", "SLURM_NTASKS=4", false);
        row("one rank, by helpers on two machines", "PMI_SIZE=1 SLURM_STEP_NUM_TASKS=2", false);
        row("turned off", "PMI_SIZE=2 HEADROOM_MPI=off", false);
    }

    void aLauncherIsKnownByItsVariables()
    {
        QFETCH(const QStringList, settings);
        test::ScopedEnvironment environment;
        for (const QString& setting : settings) {
            environment.set(setting.section('=', 0, 0).toStdString(), setting.section('=', 1).toStdString());
        }
        QTEST(isOneOfSeveralRanks(), "several");
    }

    void aMistypedSettingIsRefused()
    {
        test::ScopedEnvironment environment;
        environment.set("HEADROOM_MPI", "no");
        EXPECT_ERROR(BadInput, "should be auto or off", isOneOfSeveralRanks());
    }
};

HEADROOM_TEST(TeamTest)

} // namespace headroom

#include "TeamTest.moc"
