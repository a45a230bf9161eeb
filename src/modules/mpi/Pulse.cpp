#include "modules/mpi/Pulse.h"

#include <array>
#include <condition_variable>

using namespace std::chrono_literals;

namespace headroom {
namespace {

constexpr std::chrono::milliseconds BeatPeriod = 250ms;
constexpr int PulseTag = 1;

} // namespace

Pulse::Pulse(int rank, int ranks, std::chrono::seconds patience, std::mutex& turn)
    : m_patience(patience)
    , m_turn(turn)
{
    for (int peer = 0; peer < ranks; ++peer) {
        if ((peer == 0) != (rank == 0)) {
            m_peers.push_back(peer);
            m_silence[peer] = 0;
        }
    }
    m_thread = std::jthread([this](const std::stop_token& stop) { beat(stop); });
}

std::optional<int> Pulse::lostRank() const
{
    const int rank = m_lostRank;
    return rank < 0 ? std::nullopt : std::optional(rank);
}

void Pulse::end()
{
    m_thread = {};
    const std::scoped_lock lock(m_turn);
    send(Sign::Leaving);
    const auto deadline = std::chrono::steady_clock::now() + m_patience;
    for (listen(); !m_silence.empty() && std::chrono::steady_clock::now() < deadline; listen()) {
        std::this_thread::sleep_for(1ms);
    }
}

void Pulse::beat(const std::stop_token& stop)
{
    std::condition_variable_any sleeping;
    std::unique_lock lock(m_turn);
    while (!sleeping.wait_for(lock, stop, BeatPeriod, [&] { return stop.stop_requested(); })) {
        send(Sign::Alive);
        listen();
        for (auto& [peer, beats] : m_silence) {
            if (beats++ > m_patience / BeatPeriod && m_lostRank < 0) {
                m_lostRank = peer;
            }
        }
    }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): nothing waits for a sign to arrive
void Pulse::send(Sign sign)
{
    static constexpr std::array Signs{Sign::Alive, Sign::Leaving}; // which outlive their sending
    for (const int peer : m_peers) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (peer != m_lostRank && MPI_Isend(&Signs.at(static_cast<std::size_t>(sign)), 1, MPI_BYTE, peer, PulseTag,
                                            MPI_COMM_WORLD, &request) == MPI_SUCCESS) {
            MPI_Request_free(&request);
        }
    }
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

void Pulse::listen()
{
    // A probe may only set the delivery going, so one that finds nothing is tried again.
    for (int misses = 0; misses < 3;) {
        int found = 0;
        MPI_Status status{};
        Sign sign = Sign::Alive;
        if (MPI_Iprobe(MPI_ANY_SOURCE, PulseTag, MPI_COMM_WORLD, &found, &status) != MPI_SUCCESS || found == 0 ||
            MPI_Recv(&sign, 1, MPI_BYTE, status.MPI_SOURCE, PulseTag, MPI_COMM_WORLD, &status) != MPI_SUCCESS) {
            ++misses;
        } else if (sign == Sign::Leaving) {
            m_silence.erase(status.MPI_SOURCE);
        } else {
            m_silence[status.MPI_SOURCE] = 0;
        }
    }
}

} // namespace headroom
