// What speed.py cannot time through Headroom's commands. Each prints JSON.
//   benchmark_parts features FOLDER    AST's input for every clip, as a run's first epoch makes it
//   benchmark_parts products THREADS   FLOP/s in a large matrix product, by Headroom's kernel and by libtorch's

#include "data/Batches.h"
#include "data/OpenDataset.h"
#include "engine/Devices.h"
#include "engine/cpu/Product.h"
#include "engine/families/Families.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <chrono>

namespace headroom {
namespace {

double secondsOf(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Json features(const std::string& folder)
{
    constexpr std::int64_t BatchSize = 8;
    const Options options{{"data", folder}, {"eval_fraction", 0}, {"batch_size", BatchSize}, {"max_seconds", 5}};
    const Dataset dataset = openDataset(options, DataUse::Training, {});
    const auto model = buildModel(astFamily(), {.options = options, .classes = 2});
    const BatchLoader loader(dataset, model->recipe(), options);
    std::size_t clips = 0;
    const double seconds = secondsOf([&] {
        const auto batches = loader.training(0, dataset.profile().trainExamples / BatchSize);
        while (const std::optional<Batch> batch = batches->next()) {
            clips += batch->examples.size();
        }
    });
    return {{"seconds", seconds}, {"clips", clips}};
}

Json products(int threads)
{
    constexpr std::int64_t Side = 3072;
    at::set_num_threads(threads);
    const at::Tensor left = at::randn({Side, Side});
    const at::Tensor right = at::randn({Side, Side});
    at::Tensor result = at::zeros({Side, Side});
    const auto best = [](const std::function<void()>& multiply) {
        double seconds = secondsOf(multiply);
        for (int attempt = 0; attempt < 5; ++attempt) {
            seconds = std::min(seconds, secondsOf(multiply));
        }
        return 2.0 * Side * Side * Side / seconds;
    };
    return {{"own", best([&] { cpu::multiplyInParallel(matrixOf(left), matrixOf(right), matrixOf(result)); })},
            {"libtorch", best([&] { at::mm_out(result, left, right); })}};
}

} // namespace
} // namespace headroom

int main(int argc, char** argv)
{
    using namespace headroom;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() != 2 || (words[0] != "features" && words[0] != "products")) {
        fmt::println(stderr, "Usage: benchmark_parts features FOLDER | products THREADS");
        return 2;
    }
    startLibtorch();
    fmt::println("{}", toText(words[0] == "features" ? features(words[1]) : products(std::stoi(words[1]))));
    return 0;
}
