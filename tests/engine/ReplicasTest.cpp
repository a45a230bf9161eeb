#include "engine/train/Replicas.h"

#include "engine/Devices.h"
#include "tests/support/Suite.h"
#include "tests/support/ThreadTeam.h"

#include <ATen/ATen.h>

#include <array>

namespace headroom::test {
namespace {

/// Less than a bucket, several, and exactly what fills the last.
constexpr std::array<std::int64_t, 4> Sizes{3, (3 * SmallBucketFloats) + 5, 8, 2};

/// Each value tells its rank, its tensor and its place.
at::Tensor valuesOf(int rank, std::size_t index)
{
    return (at::arange(Sizes.at(index), at::kFloat) + (100.0 * static_cast<double>(index))) * (rank + 1);
}

std::array<ParameterStore, 3> threeReplicas()
{
    std::array<ParameterStore, 3> replicas;
    for (int rank = 0; rank < 3; ++rank) {
        for (std::size_t index = 0; index < Sizes.size(); ++index) {
            Scope(replicas.at(rank)).declare(std::to_string(index), {Sizes.at(index)}, {}).value =
                valuesOf(rank, index).requires_grad_();
        }
    }
    return replicas;
}

} // namespace

class ReplicasTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gradientsAreSummedWhereverOneRankHasThem()
    {
        const std::array replicas = threeReplicas();
        // Rank 2 had no example, and none has used the last tensor, nor rank 0 the first.
        for (const auto& [rank, index] : {std::pair(0, 1), {0, 2}, {1, 0}, {1, 1}, {1, 2}}) {
            replicas.at(rank)[index].value.mutable_grad() = valuesOf(rank, index);
        }
        std::array<double, 3> losses{};
        onEachRank({"a", "a", "a"}, [&](Team& team) {
            losses.at(team.rank()) = addUpGradients(team, replicas.at(team.rank()), team.rank() + 0.5);
        });
        QCOMPARE(losses, (std::array{4.5, 4.5, 4.5}));
        for (const ParameterStore& replica : replicas) {
            QVERIFY(replica[0].value.grad().equal(valuesOf(1, 0)));
            QVERIFY(replica[1].value.grad().equal(valuesOf(0, 1) + valuesOf(1, 1)));
            QVERIFY(replica[2].value.grad().equal(valuesOf(0, 2) + valuesOf(1, 2)));
            QVERIFY(!replica[3].value.grad().defined());
        }
    }

    void everyRankStartsFromTheLeadersWeights()
    {
        const std::array replicas = threeReplicas();
        onEachRank({"a", "a", "a"}, [&](Team& team) { adoptLeadersWeights(team, replicas.at(team.rank())); });
        for (const ParameterStore& replica : replicas) {
            for (std::size_t index = 0; index < Sizes.size(); ++index) {
                QVERIFY(replica[index].value.equal(valuesOf(0, index)));
            }
        }
    }

    void aMachinesRanksTakeItsGpusInTurn()
    {
        const auto deviceOf = [](const char* wanted, int gpus, int place) {
            return chooseDevice({{"device", wanted}}, {.cudaBuild = true, .cudaDevices = gpus},
                                {.placeOnMachine = place})
                .str();
        };
        QCOMPARE(deviceOf("auto", 4, 0), "cuda:0");
        QCOMPARE(deviceOf("auto", 4, 3), "cuda:3");
        QCOMPARE(deviceOf("cuda", 1, 3), "cuda:0");
        QCOMPARE(deviceOf("cuda:1", 4, 3), "cuda:1");
        QCOMPARE(deviceOf("auto", 0, 3), "cpu");
    }
};

HEADROOM_TEST(ReplicasTest)

} // namespace headroom::test

#include "ReplicasTest.moc"
