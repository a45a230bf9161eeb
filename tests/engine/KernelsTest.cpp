#include "core/Random.h"
#include "engine/cpu/Lanes.h"
#include "engine/cpu/Product.h"
#include "engine/nn/Attention.h"
#include "engine/nn/Dropout.h"
#include "engine/nn/Pass.h"
#include "engine/nn/Placement.h"
#include "engine/nn/Products.h"
#include "engine/nn/StridedConvolution.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <QProcess>
#include <QTest>

#include <numeric>

namespace headroom::test {
namespace {

/// NaN, which passes no bound, if either holds one.
double errorOf(const at::Tensor& value, const at::Tensor& wanted)
{
    return ((value.to(at::kDouble) - wanted).abs().max() / wanted.abs().max().clamp_min(1)).item<double>();
}

at::Tensor exactly(const at::Tensor& tensor)
{
    return tensor.detach().to(at::kDouble).requires_grad_(tensor.requires_grad());
}

/// Part of a larger one, by rows or by columns.
at::Tensor randomMatrix(std::int64_t rows, std::int64_t columns, Random& random)
{
    const std::int64_t spare = random.below(3);
    return random.below(2) == 0 ? at::randn({rows, columns + spare}).narrow(1, spare, columns)
                                : at::randn({columns, rows + spare}).narrow(1, spare, rows).t();
}

struct AttentionCase {
    explicit AttentionCase(std::uint64_t seed)
        : isCrossed(seed % 3 == 0)
    {
        Random random(seed, Stream::Demo);
        at::manual_seed(seed);
        const std::int64_t longest = seed % 4 == 0 ? 450 : 40; // the first spans several blocks
        for (std::int64_t sequence = random.below(3); sequence >= 0; --sequence) {
            queries.push_back(seed == 3 ? 1600 : 1 + random.below(longest));
            keys.push_back(isCrossed ? 1 + random.below(longest) : queries.back());
        }
        attention = {.heads = 1 + random.below(3),
                     .dropout = random.below(2) == 0 ? 0.3 : 0,
                     .causal = !isCrossed && random.below(2) == 0};
        width = attention.heads * std::array{4, 7, 32, 64, 80}.at(random.below(5));
        if (random.below(3) == 0) {
            attention.scale = 0.3;
            attention.bias =
                at::randn({attention.heads, std::ranges::max(queries), std::ranges::max(keys)}).requires_grad_();
            leaves.push_back(attention.bias);
        }
        leaves.push_back(at::randn({std::reduce(queries.begin(), queries.end()), width}).requires_grad_());
        leaves.push_back(at::randn({std::reduce(keys.begin(), keys.end()), 2 * width}).requires_grad_());
    }

    at::Tensor fused() const
    {
        Pass{.training = true}.seedDropout(0, at::kCPU);
        const at::Tensor& own = leaves[leaves.size() - 2];
        return isCrossed ? attention.across(own, queries, {.rows = leaves.back(), .lengths = keys})
                         : attention.within(at::cat({own, leaves.back()}, 1), queries);
    }

    /// From the definition, of `inputs` in place of the leaves, and with the same mask.
    at::Tensor plain(const std::vector<at::Tensor>& inputs) const
    {
        const at::Tensor& own = inputs[inputs.size() - 2];
        Pass{.training = true}.seedDropout(0, at::kCPU);
        const at::Tensor kept =
            dropSome(at::ones({own.size(0), attention.heads, std::ranges::max(keys)}), attention.dropout);
        const auto byHead = [this](const at::Tensor& rows) {
            return rows.unflatten(1, {attention.heads, -1}).transpose(0, 1);
        };
        std::vector<at::Tensor> outputs;
        for (std::size_t index = 0; index < queries.size(); ++index) {
            const std::vector<at::Tensor> halves = inputs.back().split_with_sizes(keys)[index].chunk(2, 1);
            at::Tensor scores = byHead(own.split_with_sizes(queries)[index]).bmm(byHead(halves[0]).transpose(1, 2)) *
                                attention.scale.value_or(std::pow(width / attention.heads, -0.5));
            if (attention.bias.defined()) {
                scores = scores + inputs.front().narrow(1, 0, queries[index]).narrow(2, 0, keys[index]);
            }
            if (attention.causal) {
                scores = scores + at::full({keys[index], keys[index]}, -INFINITY).triu(1);
            }
            const at::Tensor mask = kept.split_with_sizes(queries)[index].transpose(0, 1).narrow(2, 0, keys[index]);
            outputs.push_back((scores.softmax(2) * mask).bmm(byHead(halves[1])).transpose(0, 1).flatten(1));
        }
        return at::cat(outputs);
    }

    bool isCrossed;
    std::vector<std::int64_t> queries;
    std::vector<std::int64_t> keys;
    Attention attention;
    std::int64_t width = 0;
    std::vector<at::Tensor> leaves; ///< the bias if there is one, the queries, and the keys and values
};

/// The largest error in `output`, and in the gradients that it gives the leaves.
double worstOf(const at::Tensor& output, const std::vector<at::Tensor>& leaves,
               const std::function<at::Tensor(const std::vector<at::Tensor>&)>& definition)
{
    std::vector<at::Tensor> exact;
    std::ranges::transform(leaves, std::back_inserter(exact), exactly);
    const at::Tensor wanted = definition(exact);
    const at::Tensor gradient = at::randn(output.sizes());
    output.backward(gradient);
    wanted.backward(gradient.to(at::kDouble));
    std::vector errors{errorOf(output, wanted)};
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        errors.push_back(errorOf(leaves[index].grad(), exact[index].grad()));
    }
    return at::tensor(errors).max().item<double>();
}

} // namespace

/// Holds Headroom's own kernels for the CPU to their definitions, in fp64.
class KernelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { QVERIFY(engine().info().threads > 0); }
    void init() { at::set_num_threads(2); }
    void cleanup() { at::set_num_threads(1); }

    void productsOfAnyShapeAndLayout()
    {
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            Random random(seed, Stream::Demo);
            at::manual_seed(seed);
            const std::int64_t rows = 1 + random.below(seed % 20 == 0 ? 4000 : 50);
            const std::int64_t depth = (1 + random.below(60)) * (seed % 2 == 0 ? 1 : 16);
            const std::int64_t columns = 1 + random.below(seed % 5 == 0 ? 500 : 70);
            const at::Tensor left = randomMatrix(rows, depth, random);
            const at::Tensor right = randomMatrix(depth, columns, random);
            const at::Tensor bias = at::randn({columns});
            const cpu::Start start{.fromResult = seed % 3 == 1,
                                   .bias = seed % 3 == 2 ? bias.data_ptr<float>() : nullptr};

            const at::Tensor frame = at::randn({rows + 2, columns + 2});
            const auto inside = [&](const at::Tensor& whole) { return whole.narrow(0, 1, rows).narrow(1, 1, columns); };
            const at::Tensor wanted = frame.to(at::kDouble);
            inside(wanted)
                .mul_(start.fromResult)
                .add_(exactly(left).mm(exactly(right)))
                .add_(bias, start.bias != nullptr ? 1 : 0);
            const at::Tensor alone = frame.clone();
            cpu::multiply(matrixOf(left), matrixOf(right), matrixOf(inside(alone)), start);
            at::set_num_threads(2 + static_cast<int>(seed % 3));
            cpu::multiplyInParallel(matrixOf(left), matrixOf(right), matrixOf(inside(frame)), start);
            QVERIFY2(errorOf(frame, wanted) < 2e-6, qPrintable(QString::number(seed)));
            QVERIFY2(frame.equal(alone), qPrintable(QString::number(seed)));
        }
    }

    void aProjectionAddsToItsGradientInPlace()
    {
        const std::vector leaves{at::randn({2, 9, 20}).requires_grad_(), at::randn({7, 20}).requires_grad_(),
                                 at::randn({7}).requires_grad_()};
        const auto definition = [](const auto& exact) { return at::linear(exact[0], exact[1], exact[2]); };
        QCOMPARE_LT(worstOf(project(leaves[0], leaves[1], leaves[2]), leaves, definition), 1e-6);

        int newGradients = 0;
        leaves[1].register_hook([&](const at::Tensor& gradient) { newGradients += gradient.defined() ? 1 : 0; });
        const at::Tensor wanted = exactly(leaves[1].grad()) + exactly(leaves[0]).flatten(0, 1).sum(0);
        project(leaves[0], leaves[1]).sum().backward();
        QCOMPARE_LT(errorOf(leaves[1].grad(), wanted), 1e-6);
        QCOMPARE(newGradients, 0);
    }

    void attentionAndItsGradients()
    {
        for (std::uint64_t seed = 0; seed < 48; ++seed) {
            const AttentionCase each(seed);
            const double error =
                worstOf(each.fused(), each.leaves, [&](const auto& exact) { return each.plain(exact); });
            QVERIFY2(error < 5e-6, qPrintable(QString("seed %1: %2").arg(seed).arg(error)));
        }
    }

    void attentionIsTheSameOnAnyNumberOfThreads()
    {
        for (const std::uint64_t seed : {4, 8, 12, 16, 20}) {
            std::vector<at::Tensor> results;
            for (const int threads : {1, 3}) {
                at::set_num_threads(threads);
                const AttentionCase each(seed);
                std::vector parts{each.fused()};
                parts.front().square().sum().backward();
                for (const at::Tensor& leaf : each.leaves) {
                    parts.push_back(leaf.grad());
                }
                results.push_back(at::flatten_dense_tensors(parts));
            }
            QVERIFY(results[0].equal(results[1]));
        }
    }

    void attentionBearsLargeScoresAndHidesNoDivergence()
    {
        const std::vector<std::int64_t> lengths{5, 30};
        const at::Tensor qkv = at::randn({35, 24}) * 1000;
        QVERIFY(Attention{}.within(qkv, lengths).isfinite().all().item<bool>());
        for (const float value : {NAN, INFINITY}) {
            qkv[20].narrow(0, 8, 8).fill_(value); // a key of the second
            const at::Tensor output = Attention{}.within(qkv, lengths);
            QVERIFY(output.narrow(0, 0, 5).isfinite().all().item<bool>());
            QVERIFY(output.narrow(0, 5, 30).isnan().any().item<bool>());
        }
    }

    void dropoutKeepsItsShareIndependently()
    {
        constexpr std::int64_t Side = 1001;
        at::manual_seed(0);
        for (const double probability : {0.1, 0.5}) {
            const at::Tensor input = at::ones({Side, Side}).requires_grad_();
            const at::Tensor output = dropSome(input, probability);
            output.sum().backward();
            QVERIFY(input.grad().equal(output));
            QCOMPARE(output.max().item<float>(), static_cast<float>(1 / (1 - probability)));

            // Each of these has a mean of 0 and a deviation of 1, so a million have a mean within 0.005.
            const auto standard = [&](const at::Tensor& kept) {
                return (kept - 1) / std::sqrt(probability / (1 - probability));
            };
            const at::Tensor draws = standard(output.detach());
            std::vector products{draws, draws * standard(dropSome(input.detach(), probability)),
                                 draws * draws.t().triu(1)};
            for (const std::int64_t lag : {1, 2, 3, 8, 16, 256}) {
                products.push_back(draws * draws.roll(lag, 0));
                products.push_back(draws * draws.roll(lag, 1));
            }
            QCOMPARE_LT(at::stack(products).flatten(1).mean(1).abs().max().item<double>(), 0.005);
            for (const std::int64_t along : {0, 1}) {
                QCOMPARE_LT(std::abs((draws.sum(along).var() / Side).item<double>() - 1), 0.2);
            }
        }
        QVERIFY(dropSome(at::ones({3, 50}), 1).equal(at::zeros({3, 50})));
    }

    void stridedConvolutionAndItsGradients()
    {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random random(seed, Stream::Demo);
            at::manual_seed(seed);
            const std::int64_t taps = 1 + random.below(6);
            const std::int64_t stride = 1 + random.below(4);
            const std::int64_t channels = 1 + random.below(20);
            const std::vector leaves{at::randn({taps + random.below(60), channels}).requires_grad_(),
                                     at::randn({1 + random.below(20), taps, channels}).requires_grad_()};
            const auto definition = [stride](const auto& exact) {
                return at::conv1d(exact[0].t(), exact[1].transpose(1, 2), {}, stride).t();
            };
            QCOMPARE_LT(worstOf(stridedConvolution(leaves[0], leaves[1].flatten(1), stride), leaves, definition), 2e-6);
        }
    }

    void scratchSpaceIsSmallAndGoesBack()
    {
        cpu::releaseScratch();
        const at::Tensor qkv = at::randn({1500, 384}).requires_grad_();
        Attention{.heads = 2}.within(qkv, std::vector<std::int64_t>{1500}).sum().backward();
        const at::Tensor left = at::ones({768, 4000}).t();
        cpu::multiplyInParallel(matrixOf(left), matrixOf(at::ones({768, 400})), matrixOf(at::empty({4000, 400})));
        // The forecast allows each thread 4 MiB.
        const std::int64_t bytes = cpu::releaseScratch();
        QCOMPARE_GT(bytes, 2 << 20);
        QCOMPARE_LT(bytes, 2 * (4 << 20));
        QCOMPARE(cpu::releaseScratch(), 0);
    }

    /// The kernels' tests again, since a process keeps to one instruction set and one source of products.
    void otherProcessors_data()
    {
        QTest::addColumn<QString>("products");
        QTest::newRow("default") << "libtorch";
        if (cpu::instructionSet() != cpu::InstructionSet::Sse) {
            QTest::newRow("avx2") << "own";
        }
    }

    void otherProcessors()
    {
        QFETCH(const QString, products);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("ATEN_CPU_CAPABILITY", QTest::currentDataTag());
        environment.insert("HEADROOM_PRODUCTS", products);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationFilePath(),
                      {"KernelsTest", "productsOfAnyShapeAndLayout", "aProjectionAddsToItsGradientInPlace",
                       "attentionAndItsGradients", "attentionBearsLargeScoresAndHidesNoDivergence",
                       "dropoutKeepsItsShareIndependently", "stridedConvolutionAndItsGradients"});
        QVERIFY(process.waitForFinished(-1));
        QVERIFY2(process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0, process.readAll());
    }
};

HEADROOM_TEST(KernelsTest)

} // namespace headroom::test

#include "KernelsTest.moc"
