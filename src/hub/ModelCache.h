#pragma once

#include "core/Job.h"
#include "hub/Hub.h"
#include "hub/RemoteFile.h"
#include "system/File.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

inline constexpr std::string_view ModelConfigFile = "config.json";
inline constexpr std::string_view PreprocessorConfigFile = "preprocessor_config.json";
inline constexpr std::string_view GenerationConfigFile = "generation_config.json";

/// One model's part of the cache, laid out as huggingface_hub does it:
///
///     models--OWNER--NAME/blobs/ETAG              a file's bytes; ETAG.incomplete on their way
///                         snapshots/COMMIT/FILE   a link to a blob
///                         refs/main               a commit
///                         .no_exist/COMMIT/FILE   empty; the commit has no such file
///     .locks/models--OWNER--NAME/ETAG.lock        held by whoever writes the blob
class ModelCache {
public:
    /// `model` is a valid Hub name. Creates nothing.
    ModelCache(const std::filesystem::path& cacheFolder, std::string_view model);

    const std::filesystem::path& folder() const { return m_folder; }
    std::filesystem::path snapshot(const std::string& commit) const { return m_folder / "snapshots" / commit; }
    std::filesystem::path blob(const RemoteFile& file) const { return m_folder / "blobs" / file.etag; }
    std::filesystem::path partialBlob(const RemoteFile& file) const { return blob(file) += ".incomplete"; }

    /// The commit that refs/main names, if its snapshot holds these files.
    std::optional<std::string> commitWith(ModelFiles files) const;
    void setMain(const std::string& commit) const;

    bool holds(const std::string& commit, std::string_view name) const;
    bool holdsTokenizer(const std::string& commit) const;
    /// In the snapshot of whichever commit.
    bool holdsAnyTokenizer() const;
    bool isKnownAbsent(const std::string& commit, std::string_view name) const;
    void markAbsent(const std::string& commit, std::string_view name) const;
    /// Those of the commit's weights, or else of its tokenizer, whose blobs no longer have the SHA-256 that names them.
    std::vector<std::filesystem::path> findDamaged(const std::string& commit, ModelFiles files, const Job& job) const;

    bool holdsBlob(const RemoteFile& file) const;
    /// The bytes of the file that are not here yet.
    std::int64_t missingBytes(const RemoteFile& file) const;
    /// Waits until no other program writes the blob, and keeps them from it while the result lives.
    File lock(const RemoteFile& file, const Job& job) const;
    /// Puts the blob into its commit's snapshot.
    void link(const RemoteFile& file) const;

private:
    std::optional<std::string> mainCommit() const;
    bool isKnownToLackTokenizer(const std::string& commit) const;

    std::filesystem::path m_folder;
};

} // namespace headroom
