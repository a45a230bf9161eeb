#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// What carries bytes between the ranks of a job. Every rank makes the same calls in the same order, from one thread at
/// a time. Each blocks, and throws Failed if a rank is lost; after that, only abort() may be called.
class Wire {
public:
    using Message = std::vector<std::uint8_t>;

    Wire() = default;
    virtual ~Wire() = default;
    Wire(const Wire&) = delete;
    Wire& operator=(const Wire&) = delete;

    virtual int rank() const = 0;
    virtual int ranks() const = 0;
    virtual std::string host() const = 0;

    /// Every rank's message, by rank.
    virtual std::vector<Message> exchange(Message mine) = 0;

    /// All that is large goes through this, so that a model's size adds nothing to what sending it takes.
    virtual std::span<float> bucket() = 0;
    /// Leaves the sums of the ranks' first `count` values in every bucket.
    virtual void sumBucket(std::size_t count) = 0;
    /// Copies the start of rank `from`'s bucket into rank 0's.
    virtual void passBucket(int from, std::size_t bytes) = 0;

    virtual void leave() = 0;
    /// Has the launcher end every rank.
    virtual void abort(int exitCode) = 0;
};

/// The interface of modules/mpi.
struct MpiModule {
    /// Once in a process. A rank is lost when it has given no sign of life for `patience`.
    std::unique_ptr<Wire> (*connect)(std::chrono::seconds patience);
};

} // namespace headroom
