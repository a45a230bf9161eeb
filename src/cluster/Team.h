#pragma once

#include "cluster/Wire.h"
#include "core/Error.h"
#include "core/Json.h"
#include "core/Share.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// The ranks that do one job together, as one of them sees it. Rank 0 leads, and the others follow.
///
/// All that ranks do together begins with a meeting. One that fails, wherever it is, tells the others by share(), which
/// takes the place of whichever meeting they come to next; that then throws the same error for them. So no rank waits
/// for one that has given up. For one thread at a time; a team of one has no state, and threads may share it.
class Team {
public:
    /// Of this process alone.
    Team() = default;
    explicit Team(std::unique_ptr<Wire> wire);

    const Seat& seat() const { return m_seat; }
    const std::string& host() const { return m_host; }
    int rank() const { return m_seat.share.rank; }
    int ranks() const { return m_seat.share.ranks; }
    bool leads() const { return rank() == 0; }
    bool isAlone() const { return ranks() == 1; }

    /// Waits for every rank, and gives what each brought, by rank. All must name the same `purpose`.
    std::vector<Json> meet(std::string_view purpose, Json brought = {});
    Json fromLeader(std::string_view purpose, Json brought) { return meet(purpose, std::move(brought)).front(); }

    /// What lies between these two is done by the leader first, so that the others find its caches filled.
    void letLeaderGoFirst();
    void letOthersFollow();

    /// As Wire's. Not for a team of one.
    std::span<float> bucket() { return m_wire->bucket(); }
    void sumBucket(std::size_t count);
    /// Copies rank `from`'s file at `path` over the leader's. The other ranks' is left alone.
    void passFile(int from, const std::filesystem::path& path);

    /// Gives up, unless the team has already, and returns the error that all ranks end on.
    Error share(const Error& own);
    /// A rank was lost, so nothing more can be shared.
    bool isCutOff() const { return m_cutOff; }
    bool hasFailed() const { return m_failure.has_value(); }
    /// Only straight after a meeting, or once it has failed. Waits until every rank has done, lest the launcher kill
    /// one that is saving, and returns the leader's exit code.
    int disband(int exitCode);

private:
    std::vector<Json> exchange(const Json& mine);
    template <typename Call>
    auto overWire(const Call& call);

    std::unique_ptr<Wire> m_wire;
    Seat m_seat;
    std::string m_host;
    std::optional<Error> m_failure; ///< once all ranks know of it
    bool m_cutOff = false;
};

} // namespace headroom
