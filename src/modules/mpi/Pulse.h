#pragma once

#include <mpi.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace headroom {

/// Tells a rank that is slow from one that is gone, which MPI cannot. On a thread of its own, rank 0 trades signs of
/// life with each of the others.
class Pulse {
public:
    /// `turn` is held around every call to MPI, and must outlive it.
    Pulse(int rank, int ranks, std::chrono::seconds patience, std::mutex& turn);

    /// The first rank to have been silent for too long.
    std::optional<int> lostRank() const;
    /// Takes leave of its peers and waits for them to do the same, so that no message is left on its way.
    void end();

private:
    enum class Sign : std::uint8_t { Alive, Leaving };

    void beat(const std::stop_token& stop);
    void send(Sign sign);
    void listen();

    std::chrono::seconds m_patience;
    std::mutex& m_turn;
    std::vector<int> m_peers;
    /// For each peer that has not left, counted in beats and not by the clock: a job that is suspended as a whole loses
    /// no rank.
    std::map<int, std::int64_t> m_silence;
    std::atomic<int> m_lostRank = -1;
    std::jthread m_thread; ///< last, so that it is joined before the rest goes
};

} // namespace headroom
