#include "cluster/Wire.h"
#include "core/Error.h"
#include "modules/mpi/Pulse.h"

#include <array>
#include <numeric>

using namespace std::chrono_literals;

namespace headroom {
namespace {

/// 4 MiB: enough that bandwidth, not latency, sets the pace, and so little that MPI's own copies fit a plan's margin.
constexpr std::size_t BucketFloats = std::size_t{1} << 20;
constexpr int BucketTag = 2;

void check(int code)
{
    if (code != MPI_SUCCESS) {
        std::array<char, MPI_MAX_ERROR_STRING> text{};
        int length = 0;
        MPI_Error_string(code, text.data(), &length);
        const std::string_view all(text.data(), length);
        throw failure("The ranks have lost touch. MPI says: {}", all.substr(0, all.find('\n')));
    }
}

/// No call blocks inside MPI, so that a lost rank can end the wait. MPI may then still write to the call's buffers,
/// which is why they are all members.
class MpiWire final : public Wire {
public:
    explicit MpiWire(std::chrono::seconds patience)
        : m_patience(patience)
    {
        int granted = 0;
        check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted));
        if (granted < MPI_THREAD_SERIALIZED) {
            throw failure("This MPI cannot be called from several threads in turn, which Headroom needs.");
        }
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
        MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
        MPI_Comm_size(MPI_COMM_WORLD, &m_ranks);
        std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
        int length = 0;
        MPI_Get_processor_name(name.data(), &length);
        m_host.assign(name.data(), length);
        m_sizes.resize(m_ranks);
        m_starts.resize(m_ranks);
        m_pulse = std::make_unique<Pulse>(m_rank, m_ranks, patience, m_turn);
        sumBucket(BucketFloats); // so that a forecast finds MPI's buffers in the process already
    }

    int rank() const override { return m_rank; }
    int ranks() const override { return m_ranks; }
    std::string host() const override { return m_host; }

    std::vector<Message> exchange(Message mine) override
    {
        m_sent = std::move(mine);
        m_sizes[m_rank] = static_cast<int>(m_sent.size());
        complete(Spin, [&](MPI_Request* request) {
            return MPI_Iallgather(MPI_IN_PLACE, 1, MPI_INT, m_sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, request);
        });
        std::exclusive_scan(m_sizes.begin(), m_sizes.end(), m_starts.begin(), 0);
        m_received.resize(m_starts.back() + m_sizes.back());
        complete(Hurry, [&](MPI_Request* request) {
            return MPI_Iallgatherv(m_sent.data(), m_sizes[m_rank], MPI_BYTE, m_received.data(), m_sizes.data(),
                                   m_starts.data(), MPI_BYTE, MPI_COMM_WORLD, request);
        });
        std::vector<Message> all;
        for (int rank = 0; rank < m_ranks; ++rank) {
            const auto start = m_received.begin() + m_starts[rank];
            all.emplace_back(start, start + m_sizes[rank]);
        }
        return all;
    }

    std::span<float> bucket() override { return m_bucket; }

    void sumBucket(std::size_t count) override
    {
        complete(Hurry, [&](MPI_Request* request) {
            return MPI_Iallreduce(MPI_IN_PLACE, m_bucket.data(), static_cast<int>(count), MPI_FLOAT, MPI_SUM,
                                  MPI_COMM_WORLD, request);
        });
    }

    void passBucket(int from, std::size_t bytes) override
    {
        const auto count = static_cast<int>(bytes);
        if (m_rank == from) {
            complete(Hurry, [&](MPI_Request* request) {
                return MPI_Isend(m_bucket.data(), count, MPI_BYTE, 0, BucketTag, MPI_COMM_WORLD, request);
            });
        } else if (m_rank == 0) {
            complete(Hurry, [&](MPI_Request* request) {
                return MPI_Irecv(m_bucket.data(), count, MPI_BYTE, from, BucketTag, MPI_COMM_WORLD, request);
            });
        }
    }

    void leave() override
    {
        m_pulse->end();
        MPI_Finalize();
    }

    void abort(int exitCode) override
    {
        if (m_rank != 0) { // time for rank 0, if it lives, to notice as much, save, and end the job itself
            std::this_thread::sleep_for(2 * m_patience);
        }
        m_pulse.reset();
        MPI_Abort(MPI_COMM_WORLD, exitCode);
    }

private:
    /// How long to poll before sleeping between polls. A rank that waits for slower ones should leave them its core,
    /// but once all have arrived, data moves only while they poll.
    static constexpr std::chrono::microseconds Spin = 2ms;
    static constexpr std::chrono::microseconds Hurry = 2s;

    // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test
    template <typename Start>
    void complete(std::chrono::microseconds eagerness, const Start& start)
    {
        MPI_Request request = MPI_REQUEST_NULL;
        const auto inTurn = [this](const auto& call) {
            const std::scoped_lock lock(m_turn);
            check(call());
        };
        inTurn([&] { return start(&request); });
        const auto eagerUntil = std::chrono::steady_clock::now() + eagerness;
        for (int done = 0;;) {
            inTurn([&] { return MPI_Test(&request, &done, MPI_STATUS_IGNORE); });
            if (done != 0) {
                return;
            }
            if (const std::optional<int> lost = m_pulse->lostRank()) {
                throw failure("Rank {} has given no sign of life for {} s: it was killed, or is out of reach.", *lost,
                              m_patience.count());
            }
            if (std::chrono::steady_clock::now() < eagerUntil) {
                std::this_thread::yield();
            } else {
                std::this_thread::sleep_for(200us);
            }
        }
    }
    // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

    std::chrono::seconds m_patience;
    int m_rank = 0;
    int m_ranks = 1;
    std::string m_host;
    std::vector<float> m_bucket = std::vector<float>(BucketFloats);
    Message m_sent;
    Message m_received;
    std::vector<int> m_sizes; ///< of each rank's message in m_received
    std::vector<int> m_starts;
    std::mutex m_turn;
    std::unique_ptr<Pulse> m_pulse;
};

std::unique_ptr<Wire> connect(std::chrono::seconds patience)
{
    return std::make_unique<MpiWire>(patience);
}

} // namespace
} // namespace headroom

extern "C" const void* headroomModule()
{
    static constexpr headroom::MpiModule Interface{.connect = headroom::connect};
    return &Interface;
}
