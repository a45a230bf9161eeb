#include "runs/ExportCheck.h"

#include "core/Json.h"
#include "core/Units.h"
#include "formats/TensorSource.h"
#include "runs/RunFolder.h"
#include "text/Tokenizer.h"

#include <algorithm>
#include <fstream>
#include <vector>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::int64_t BlockBytes = std::int64_t{4} << 20;

bool hasSameBytes(const File& original, const fs::path& path, Progress& progress, const Job& job)
{
    const std::int64_t size = original.size();
    if (std::error_code error; std::cmp_not_equal(fs::file_size(path, error), size)) {
        return false;
    }
    File copy(path, File::Mode::Read);
    copy.sync(); // a full or failing disk may say so only now
    std::vector<std::byte> expected;
    std::vector<std::byte> found;
    for (std::int64_t offset = 0; offset < size; offset += BlockBytes) {
        job.throwIfStopped();
        expected.resize(static_cast<std::size_t>(std::min(BlockBytes, size - offset)));
        found.resize(expected.size());
        original.readAt(offset, expected);
        copy.readAt(offset, found);
        if (found != expected) {
            return false;
        }
        progress.done += std::ssize(found);
        job.report(progress);
    }
    return true;
}

void requireJson(const fs::path& file)
{
    if (!file.filename().string().ends_with("config.json")) {
        // Only its syntax: a vocabulary would take long to build, and much memory.
        if (!Json::accept(std::ifstream(file))) {
            throw badInput("{} is not valid JSON.", file.string());
        }
    } else if (!readJsonFile(file).is_object()) {
        throw badInput("{} is not a JSON object.", file.string());
    }
}

void openAsModel(const fs::path& folder, ExportCheck& check)
{
    const auto holds = [&](std::string_view name) { return fs::exists(folder / name); };
    if (!holds("config.json")) {
        throw badInput("It has no config.json.");
    }
    if (!holds("preprocessor_config.json") && std::ranges::none_of(tokenizerFileNames(), holds)) {
        throw badInput("It has neither a preprocessor_config.json nor a tokenizer.");
    }
    check.tensors = std::ssize(openModelWeights(folder)->tensors());
    if (check.tensors == 0) {
        throw badInput("Its weights hold no tensors.");
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const fs::path& file = entry.path();
        if (file.extension() == ".json") {
            requireJson(file);
            ++check.jsonFiles;
        } else if (file.extension() == ".safetensors" && file.parent_path() == folder / AdapterFolder) {
            check.tensors += std::ssize(openTensorFile(file)->tensors());
        }
    }
}

} // namespace

ExportCheck checkExport(std::span<const File> originals, const fs::path& checkpoint, const fs::path& copy,
                        const Job& job)
{
    Progress progress{.activity = "Checking", .inBytes = true};
    for (const File& original : originals) {
        progress.total += original.size();
    }
    for (const File& original : originals) {
        const fs::path name = original.path().lexically_relative(checkpoint);
        if (!hasSameBytes(original, copy / name, progress, job)) {
            throw failure(
                "The copy of {} differs from the checkpoint's, so nothing was exported. The disk of {} may be "
                "full or faulty: try again, or choose another.",
                name.string(), copy.parent_path().string());
        }
    }
    ExportCheck check{.files = std::ssize(originals), .bytes = progress.total};
    try {
        openAsModel(copy, check);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        // The copy is about to go, and the fault is the checkpoint's.
        std::string reason = error.what();
        if (const std::size_t at = reason.find((copy / "").string()); at != std::string::npos) {
            reason.erase(at, (copy / "").string().size());
        }
        throw badInput("The checkpoint {} is damaged, so nothing was exported; choose another. {}", checkpoint.string(),
                       reason);
    }
    return check;
}

std::string describe(const ExportCheck& check)
{
    return fmt::format(
        "All {} ({}) match the checkpoint byte for byte, the weights open with {}, and the configs parse.",
        countOf(check.files, "file"), formatBytes(check.bytes), countOf(check.tensors, "tensor"));
}

} // namespace headroom
