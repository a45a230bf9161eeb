#include "hub/DatasetApi.h"

#include "core/Json.h"
#include "core/Units.h"
#include "hub/RemoteFile.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

/// A revision's description names every file.
constexpr std::size_t MostAnswerBytes = std::size_t{128} << 20;
/// Each holds up to 1,000 files.
constexpr std::int64_t MostPages = 2'000;

/// Keeps only the members that are read here, so that a long answer takes no more than its text.
Json parseAnswer(const std::string& body)
{
    const auto keeps = [](int depth, Json::parse_event_t event, const Json& value) {
        const bool isKey = event == Json::parse_event_t::key;
        return depth <= 2 && (!isKey || value == "sha" || value == "type" || value == "path");
    };
    return Json::parse(body, keeps, /*allow_exceptions=*/false);
}

std::string textOf(const Json& object, std::string_view key)
{
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : std::string();
}

/// Whether it stays within the repository. Git allows a line break in a name, and lists of names are kept a line each.
bool isPlainPath(std::string_view path)
{
    const auto isName = [](const auto& part) {
        const std::string_view name(part.begin(), part.end());
        return !name.empty() && name != ".." && std::ranges::none_of(name, [](unsigned char c) { return c < ' '; });
    };
    return std::ranges::all_of(std::views::split(path, '/'), isName);
}

/// From `Link: <URL>; rel="next"`; empty on the last page.
std::string nextPage(const HttpResponse& response, const std::string& origin)
{
    const std::string links = response.header("link");
    const std::size_t relation = links.find("rel=\"next\"");
    const std::size_t open = relation == std::string::npos ? relation : links.rfind('<', relation);
    if (open == std::string::npos) {
        return {};
    }
    const std::string url = links.substr(open + 1, links.find('>', open) - open - 1);
    return url.starts_with('/') ? origin + url : url;
}

} // namespace

DatasetApi::DatasetApi(const HubSettings& settings, const std::string& repository, const Job& job)
    : m_repository(repository)
    , m_job(job)
    , m_hub(settings, {.name = repository, .kind = RepositoryKind::Dataset}, job)
{
}

std::optional<std::string> DatasetApi::commitOf(const std::string& revision)
{
    const std::string subject = "revision " + revision;
    const Answer answer = get(m_hub.apiUrl("revision/" + urlEscaped(revision)), subject);
    if (answer.response.header("x-error-code") == "RevisionNotFound") {
        return std::nullopt;
    }
    m_hub.requireSuccess(answer.response, subject);
    std::string commit = textOf(parseAnswer(answer.body), "sha");
    if (!isCommit(commit)) {
        throw strangeAnswer(subject);
    }
    return commit;
}

void DatasetApi::listFiles(const std::string& commit, const std::string& folder,
                           const std::function<void(const std::string&)>& onFile)
{
    const std::string subject = folder.empty() ? "list of files" : "folder " + folder;
    std::string url = m_hub.apiUrl(
        fmt::format("tree/{}{}?recursive=true&expand=false", commit, folder.empty() ? "" : '/' + urlEscaped(folder)));
    for (std::int64_t page = 0, files = 0; !url.empty(); ++page) {
        if (page == MostPages) {
            throw badInput("The list of the files of {} runs past {}. Add the folder that you need to its address.",
                           m_repository, countOf(MostPages, "page"));
        }
        m_job.report({.activity = "Listing " + m_repository, .done = files});
        const Answer answer = get(url, subject);
        m_hub.requireSuccess(answer.response, subject);
        const Json items = parseAnswer(answer.body);
        if (!items.is_array()) {
            throw strangeAnswer(subject);
        }
        for (const Json& item : items) {
            if (const std::string path = textOf(item, "path"); textOf(item, "type") == "file" && isPlainPath(path)) {
                onFile(path);
                ++files;
            }
        }
        url = nextPage(answer.response, m_hub.origin());
    }
}

DatasetApi::Answer DatasetApi::get(const std::string& url, std::string_view subject)
{
    Answer answer;
    const auto onBody = [&](const HttpResponse& /*response*/, std::span<const std::byte> bytes) {
        if (answer.body.size() + bytes.size() > MostAnswerBytes) {
            throw strangeAnswer(subject);
        }
        answer.body.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    m_hub.persist([&] {
        answer.body.clear();
        answer.response = m_hub.follow({.url = url, .onBody = onBody});
        if (!isRefusal(answer.response.status)) {
            m_hub.requireSuccess(answer.response, subject);
        }
    });
    return answer;
}

Error DatasetApi::strangeAnswer(std::string_view subject) const
{
    return failure(
        "{} does not answer as the Hugging Face Hub does, when asked for the {} of {}. Check HF_ENDPOINT and "
        "any proxy.",
        m_hub.origin(), subject, m_repository);
}

} // namespace headroom
