#pragma once

#include "core/Job.h"
#include "hub/HubConnection.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace headroom {

/// Asks the Hub's API about one data set. Retries what may pass, and throws NetworkError or HubRefusal for the rest.
class DatasetApi {
public:
    DatasetApi(const HubSettings& settings, const std::string& repository, const Job& job);

    /// Nothing if the data set has no such revision.
    std::optional<std::string> commitOf(const std::string& revision);

    /// Calls `onFile` with the path of each file under `folder`, which is empty for the top. Passes over a path that
    /// would lead out of the data set.
    void listFiles(const std::string& commit, const std::string& folder,
                   const std::function<void(const std::string&)>& onFile);

private:
    struct Answer {
        HttpResponse response;
        std::string body;
    };

    /// Its status is 2xx or a refusal.
    Answer get(const std::string& url, std::string_view subject);
    Error strangeAnswer(std::string_view subject) const;

    std::string m_repository;
    Job m_job;
    HubConnection m_hub;
};

} // namespace headroom
