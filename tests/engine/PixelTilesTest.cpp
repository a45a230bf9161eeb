#include "engine/nn/PixelTiles.h"

#include "core/Random.h"
#include "engine/memory/HostAllocator.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

namespace headroom::test {
namespace {

/// Random sizes, weights and tiles, for enlarging and shrinking alike.
struct Case {
    explicit Case(std::uint64_t seed)
    {
        Random random(seed, Stream::Demo);
        const at::Generator generator = at::detail::createCPUGenerator(seed);
        const std::int64_t classes = 2 + random.below(9);
        size = {.width = static_cast<int>(1 + random.below(50)), .height = static_cast<int>(1 + random.below(50))};
        logits = (at::randn({2, 1 + random.below(14), 1 + random.below(14), classes}, generator) * 4)
                     .to(testDevice())
                     .requires_grad_();
        truth = at::randint(-1, classes, {2, size.height, size.width}, generator).to(testDevice(), at::kShort);
        for (std::int64_t label = 0; label < classes; ++label) {
            tiles.classWeights.push_back(seed % 2 == 0 ? 1 : random.uniform(0.1, 3));
        }
        tiles.smoothing = seed % 3 == 0 ? 0.2 : 0;
        tiles.tileValues = 1 + random.below(3000);
    }

    at::Tensor whole() const
    {
        return at::upsample_bilinear2d(logits.permute({0, 3, 1, 2}), {size.height, size.width},
                                       /*align_corners=*/false);
    }

    at::Tensor wholeLoss() const
    {
        return at::cross_entropy_loss(whole(), truth.to(at::kLong),
                                      at::tensor(tiles.classWeights).to(testDevice(), at::kFloat), at::Reduction::Sum,
                                      /*ignore_index=*/-1, tiles.smoothing);
    }

    ImageSize size;
    at::Tensor logits;
    at::Tensor truth;
    PixelTiles tiles;
};

double relativeError(const at::Tensor& value, const at::Tensor& wanted)
{
    return ((value - wanted).norm() / wanted.norm().clamp_min(1)).item<double>();
}

} // namespace

class PixelTilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLossAndItsGradientAreThoseOfTheWhole()
    {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const Case given(seed);
            const at::Tensor wanted = given.wholeLoss();
            (wanted * 0.5).backward();
            const at::Tensor gradient = std::exchange(given.logits.mutable_grad(), {});

            const at::Tensor loss = given.tiles.lossSum(given.logits, given.truth);
            (loss * 0.5).backward();
            QCOMPARE_LE(relativeError(loss, wanted), 1e-5);
            QCOMPARE_LE(relativeError(given.logits.grad(), gradient), 1e-5);
        }
    }

    void theLabelsAreTheArgmaxOfTheWhole()
    {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const Case given(seed);
            const at::Tensor logits = given.logits.detach();
            const auto first = given.tiles.judge(logits[0], given.size, given.truth[0]);
            const auto second = given.tiles.judge(logits[1], given.size, given.truth[1]);
            QVERIFY(at::stack({first.labels, second.labels}).to(at::kLong).equal(given.whole().argmax(1)));
            const at::Tensor plain = at::cross_entropy_loss(given.whole(), given.truth.to(at::kLong), {},
                                                            at::Reduction::Sum, /*ignore_index=*/-1);
            QCOMPARE_LE(relativeError(first.lossSum + second.lossSum, plain), 1e-5);
            QVERIFY(given.tiles.judge(logits[0], given.size, {}).labels.equal(first.labels));
        }
    }

    void theFirstOfEqualClassesWinsAndNoLabelIsOutOfRange()
    {
        const PixelTiles tiles{.classWeights = {1, 1, 1}};
        const auto labelOf = [&](const std::vector<float>& logits) {
            return tiles.judge(at::tensor(logits).view({1, 1, 3}), {.width = 1, .height = 1}, {}).labels.item<int>();
        };
        QCOMPARE(labelOf({-1, 2, 2}), 1);
        for (const float broken : {NAN, INFINITY}) {
            QCOMPARE_GE(labelOf({0, broken, 1}), 0);
            QCOMPARE_LT(labelOf({0, broken, 1}), 3);
        }
    }

    void logitsAtFullSizeNeverExist()
    {
        const PixelTiles tiles{.classWeights = std::vector(100, 1.0)};
        const at::Tensor logits = at::zeros({1, 64, 64, 100}).requires_grad_();
        const at::Tensor truth = at::zeros({1, 768, 768}, at::kShort);
        tensorPool().takeSample();
        const std::int64_t before = tensorPool().usage().usedBytes;
        tiles.lossSum(logits, truth).backward();
        tiles.judge(logits.detach()[0], {.width = 768, .height = 768}, truth[0]);
        QCOMPARE_LT(tensorPool().takeSample().peak.usedBytes - before, 20 << 20); // they would take 225 MiB
    }
};

HEADROOM_TEST(PixelTilesTest)

} // namespace headroom::test

#include "PixelTilesTest.moc"
