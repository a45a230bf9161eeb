#include "tests/support/ThreadTeam.h"

#include <algorithm>
#include <barrier>
#include <cstring>
#include <thread>

namespace headroom::test {
namespace {

struct Table {
    explicit Table(std::ptrdiff_t ranks)
        : gate(ranks)
        , messages(ranks)
    {
    }

    std::barrier<> gate;
    std::vector<Wire::Message> messages;
};

class ThreadWire final : public Wire {
public:
    ThreadWire(Table& table, int rank, std::string host)
        : m_table(table)
        , m_rank(rank)
        , m_host(std::move(host))
    {
    }

    int rank() const override { return m_rank; }
    int ranks() const override { return static_cast<int>(m_table.messages.size()); }
    std::string host() const override { return m_host; }
    std::span<float> bucket() override { return m_bucket; }
    void leave() override {}
    void abort(int /*exitCode*/) override {}

    std::vector<Message> exchange(Message mine) override
    {
        m_table.messages[m_rank] = std::move(mine);
        m_table.gate.arrive_and_wait();
        std::vector<Message> all = m_table.messages;
        m_table.gate.arrive_and_wait();
        return all;
    }

    void sumBucket(std::size_t count) override
    {
        const std::vector<Message> all = exchangeBuckets();
        std::fill_n(m_bucket.begin(), count, 0.0F);
        for (const Message& message : all) {
            std::vector<float> values(count);
            std::memcpy(values.data(), message.data(), count * sizeof(float));
            std::ranges::transform(values, m_bucket, m_bucket.begin(), std::plus());
        }
    }

    void passBucket(int from, std::size_t bytes) override
    {
        if (const Message passed = exchangeBuckets().at(from); m_rank == 0) {
            std::memcpy(m_bucket.data(), passed.data(), bytes);
        }
    }

private:
    std::vector<Message> exchangeBuckets()
    {
        Message own(bucket().size_bytes());
        std::memcpy(own.data(), m_bucket.data(), own.size());
        return exchange(std::move(own));
    }

    Table& m_table;
    int m_rank;
    std::string m_host;
    std::vector<float> m_bucket = std::vector<float>(SmallBucketFloats);
};

} // namespace

void onEachRank(const std::vector<std::string>& hosts, const std::function<void(Team&)>& work)
{
    Table table(std::ssize(hosts));
    std::vector<std::jthread> threads;
    threads.reserve(hosts.size());
    for (int rank = 0; rank < std::ssize(hosts); ++rank) {
        threads.emplace_back([&, rank] {
            Team team(std::make_unique<ThreadWire>(table, rank, hosts[rank]));
            work(team);
        });
    }
}

} // namespace headroom::test
