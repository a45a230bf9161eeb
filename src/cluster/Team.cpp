#include "cluster/Team.h"

#include "system/File.h"

#include <algorithm>

namespace headroom {
namespace {

/// The gravest of the ranks' errors, if they brought any: a stop counts for least, and then the lowest rank's for most.
std::optional<Error> failureAmong(const std::vector<Json>& messages)
{
    std::optional<Error> gravest;
    for (std::size_t rank = 0; rank < messages.size(); ++rank) {
        if (!messages[rank].contains("error")) {
            continue;
        }
        const auto kind = messages[rank].at("kind").get<ErrorKind>();
        const auto text = messages[rank].at("error").get<std::string>();
        if (!gravest || (gravest->kind() == ErrorKind::Stopped && kind != ErrorKind::Stopped)) {
            gravest = Error(kind, rank == 0 || text.empty() ? text : fmt::format("Rank {}: {}", rank, text));
        }
    }
    return gravest;
}

std::optional<Error> disorderAmong(const std::vector<Json>& messages)
{
    const auto purposeOf = [](const Json& message) { return message.at("purpose").get<std::string>(); };
    const std::string wanted = purposeOf(messages.front());
    const auto stray = std::ranges::find_if(messages, [&](const Json& each) { return purposeOf(each) != wanted; });
    if (stray == messages.end()) {
        return std::nullopt;
    }
    return failure(
        "The ranks are out of step: rank 0 came to `{}`, and rank {} to `{}`. Each must run the same command "
        "of the same Headroom.",
        wanted, stray - messages.begin(), purposeOf(*stray));
}

} // namespace

Team::Team(std::unique_ptr<Wire> wire)
    : m_wire(std::move(wire))
    , m_seat{.share = {.rank = m_wire->rank(), .ranks = m_wire->ranks()}}
    , m_host(m_wire->host())
{
    const std::vector<Json> hosts = meet("hosts", m_host);
    m_seat.ranksOnMachine = static_cast<int>(std::ranges::count(hosts, Json(m_host)));
    m_seat.placeOnMachine = static_cast<int>(std::count(hosts.begin(), hosts.begin() + rank(), Json(m_host)));
}

template <typename Call>
auto Team::overWire(const Call& call)
{
    try {
        return call();
    } catch (const Error& error) {
        m_failure = error;
        m_cutOff = true;
        throw;
    }
}

std::vector<Json> Team::exchange(const Json& mine)
{
    // Unlike text, CBOR keeps every bit of a number, NaN included, and every byte of a file's name.
    std::vector<Json> all;
    for (const Wire::Message& message : overWire([&] { return m_wire->exchange(Json::to_cbor(mine)); })) {
        all.push_back(Json::from_cbor(message));
    }
    return all;
}

std::vector<Json> Team::meet(std::string_view purpose, Json brought)
{
    std::vector<Json> all;
    if (isAlone()) {
        all.push_back(std::move(brought));
        return all;
    }
    if (!m_failure) {
        all = exchange({{"purpose", purpose}, {"brought", std::move(brought)}});
        m_failure = failureAmong(all);
    }
    if (!m_failure) {
        m_failure = disorderAmong(all);
    }
    if (m_failure) {
        throw Error(*m_failure);
    }
    for (Json& message : all) {
        message = Json(std::move(message.at("brought")));
    }
    return all;
}

void Team::letLeaderGoFirst()
{
    if (!leads()) {
        meet("the leader's turn");
    }
}

void Team::letOthersFollow()
{
    if (leads()) {
        meet("the leader's turn");
    }
}

void Team::sumBucket(std::size_t count)
{
    meet(fmt::format("a sum of {}", count));
    overWire([&] { m_wire->sumBucket(count); });
}

void Team::passFile(int from, const std::filesystem::path& path)
{
    File file(path, leads() ? File::Mode::Replace : File::Mode::Read);
    const std::span<std::byte> room = std::as_writable_bytes(bucket());
    for (std::int64_t offset = 0;;) {
        std::int64_t bytes = rank() == from ? std::min(std::ssize(room), file.size() - offset) : 0;
        if (bytes > 0) {
            file.readAt(offset, room.first(bytes));
        }
        bytes = meet("a piece of a file", bytes).at(from);
        if (bytes == 0) {
            return;
        }
        overWire([&] { m_wire->passBucket(from, bytes); });
        if (leads()) {
            file.append(room.first(bytes));
        }
        offset += bytes;
    }
}

Error Team::share(const Error& own)
{
    if (!isAlone() && !m_failure) {
        try {
            m_failure = failureAmong(exchange({{"error", own.what()}, {"kind", own.kind()}}));
        } catch (const Error&) {
            return own; // which came first
        }
    }
    return m_failure.value_or(own);
}

int Team::disband(int exitCode)
{
    if (!m_wire) {
        return exitCode;
    }
    try {
        if (!m_cutOff) {
            exitCode = exchange(exitCode).front();
            m_wire->leave();
            return exitCode;
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the work is done, and its outcome stands
    }
    m_wire->abort(exitCode);
    return exitCode;
}

} // namespace headroom
