#pragma once

#include "hub/HubClient.h"
#include "hub/ModelCache.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace headroom {

/// Brings a model's latest commit into the cache.
class ModelDownload {
public:
    ModelDownload(const HubSettings& settings, std::string_view model, const Job& job);

    /// Returns the snapshot's folder.
    std::filesystem::path run(ModelFiles files);

private:
    void fetchTokenizer();
    void fetchWeights();
    void fetchShards(const std::string& index);
    /// Returns whether the commit has such a file.
    bool fetchOptional(const std::string& name);
    RemoteFile lookUpRequired(const std::string& revision, const std::string& name);

    /// With one measure of progress for them all.
    void fetch(std::span<const RemoteFile> files);
    void fetchBlob(const RemoteFile& file, const HubClient::OnBytes& onBytes);

    std::string m_model;
    Job m_job;
    HubClient m_client;
    ModelCache m_cache;
    std::string m_commit;
    std::optional<Error> m_refusal; ///< the first optional file that was refused, where it may only be absent
};

} // namespace headroom
