#include "hub/HubSettings.h"

#include "hub/Hub.h"
#include "system/Folders.h"
#include "system/Secrets.h"

#include <algorithm>
#include <cctype>

namespace fs = std::filesystem;

namespace headroom {
namespace {

fs::path huggingFaceHome()
{
    return pathFromEnvironment({"HF_HOME"},
                               pathFromEnvironment({"XDG_CACHE_HOME"}, homeFolder() / ".cache") / "huggingface");
}

bool isTrue(std::string value)
{
    std::ranges::transform(value, value.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

} // namespace

fs::path hubCacheFolder()
{
    return pathFromEnvironment({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, huggingFaceHome() / "hub");
}

HubSettings HubSettings::fromEnvironment()
{
    HubSettings settings{
        .cacheFolder = hubCacheFolder(),
        .token = tokenInUse(),
        .offline = isTrue(firstVariableOf({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}).value_or("")),
        .certificateFile = firstVariableOf({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}).value_or(""),
    };
    if (const std::optional<std::string> endpoint = environmentVariable("HF_ENDPOINT")) {
        settings.endpoint = endpoint->substr(0, endpoint->find_last_not_of('/') + 1);
    }
    return settings;
}

} // namespace headroom
