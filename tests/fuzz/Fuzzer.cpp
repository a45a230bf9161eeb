// What libFuzzer calls. tools/fuzz.sh starts it as: fuzzer --target=NAME --scratch=FOLDER [libFuzzer's arguments]

#include "tests/fuzz/targets/Mutation.h"
#include "tests/fuzz/targets/Targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace headroom::fuzz {
namespace {

const Target* chosenTarget = nullptr;
std::filesystem::path scratch;

/// libFuzzer passes over the arguments that start with two hyphens.
std::string_view valueOf(std::string_view flag, std::span<char*> arguments)
{
    const auto found =
        std::ranges::find_if(arguments, [flag](std::string_view each) { return each.starts_with(flag); });
    return found == arguments.end() ? std::string_view() : std::string_view(*found).substr(flag.size());
}

void initialize(std::span<char*> arguments)
{
    const auto target = std::ranges::find(targets(), valueOf("--target=", arguments), &Target::name);
    const std::string_view folder = valueOf("--scratch=", arguments);
    if (target == targets().end() || folder.empty()) {
        fmt::print(stderr, "Expected --target=NAME and --scratch=FOLDER. tools/fuzz.sh gives both.\n");
        std::exit(2);
    }
    chosenTarget = &*target;
    scratch = std::filesystem::absolute(folder);
    // No input may reach the user's own folders, or the network.
    for (const char* name : {"XDG_DATA_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_TOKEN_PATH"}) {
        ::setenv(name, (scratch / name).c_str(), 1);
    }
    ::setenv("HF_HUB_OFFLINE", "1", 1);
    ::setenv("HEADROOM_PARQUET_CACHE", "16MiB", 1);
}

} // namespace
} // namespace headroom::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's names and types
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    headroom::fuzz::initialize({*arguments, static_cast<std::size_t>(*count)});
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace headroom::fuzz;
    Reading reading(unbundled({reinterpret_cast<const char*>(data), size}), scratch / "input");
    chosenTarget->read(reading);
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed)
{
    headroom::Random random(seed, headroom::Stream::Demo);
    if (headroom::fuzz::chosenTarget->isBinary || random.below(2) == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    auto* const text = reinterpret_cast<char*>(data);
    return headroom::fuzz::withAnotherValue({text, size}, random).copy(text, room);
}
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
