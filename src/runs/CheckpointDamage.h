#pragma once

#include "core/Job.h"
#include "formats/Checksums.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace headroom {

/// In a checkpoint's training folder. Earlier releases wrote none.
inline constexpr std::string_view ChecksumsFile = "checksums.json";
/// In the run's folder, for the weights that LoRA's adapters lie beside.
inline constexpr std::string_view BaseChecksumsFile = "base.checksums.json";

/// Of all that the checkpoint holds so far but its model card, which is the user's to edit.
void writeChecksums(const std::filesystem::path& checkpoint);
void writeBaseChecksums(const RunFolder& run);

enum class CheckpointPart : std::uint8_t { Model, All };

/// A sentence that names a damaged file. Without checksums, it finds only one that does not open.
std::optional<std::string> findDamage(const std::filesystem::path& checkpoint, CheckpointPart part, const Job& job);
std::optional<std::string> findBaseDamage(const RunFolder& run, const Job& job);

/// The checksums of a model folder, if it is a checkpoint that has them. They outlast its pruning.
class ModelChecksums {
public:
    explicit ModelChecksums(std::filesystem::path checkpoint);

    /// Throws BadInput unless `folder`, the checkpoint or a copy of its model, is as it was written. Of an edited
    /// setting it only warns.
    void requireMatch(const std::filesystem::path& folder, const Job& job) const;

private:
    std::filesystem::path m_checkpoint;
    Checksums m_sums;
};

/// Warns of each checkpoint that is too damaged to be listed, so that no other is taken for it unawares.
void warnOfUnlistedCheckpoints(const RunFolder& run, const Job& job);

} // namespace headroom
