#pragma once

#include "core/Job.h"
#include "core/Random.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// 95% intervals. All take the examples to be independent draws; docs/results.md says what follows from that.

namespace headroom {

struct Interval {
    double low = 0;
    double high = 0;
};

/// By metric. One that has no interval is absent.
using Intervals = std::map<std::string, Interval, std::less<>>;

/// Wilson's, for a share of so many trials. Nothing for none.
std::optional<Interval> wilsonInterval(double share, double trials);

/// The middle 95% of `scores`. Nothing if that is a single value, which shows only that the examples are alike.
std::optional<Interval> middleOf(std::vector<double> scores);

/// "86.2–97.3%", "0.931–0.984".
std::string formatInterval(std::string_view metric, Interval interval);

/// The percentile bootstrap, for a score that is made of counts: `Tally` has merge() and result(), as CorpusBleu has.
/// Past a thousand, examples join those before them at random and are drawn with them, which bounds time and memory.
template <typename Tally>
class Bootstrap {
public:
    explicit Bootstrap(Tally empty)
        : m_empty(std::move(empty))
    {
    }

    /// The tally to add one more example to.
    Tally& next()
    {
        return std::ssize(m_units) < MostUnits ? m_units.emplace_back(m_empty) : m_units[m_dealer.below(MostUnits)];
    }

    /// The same each time.
    std::optional<Interval> interval(const Job& job) const
    {
        Random random(0, Stream::Bootstrap, {1});
        std::vector<double> scores;
        for (int resample = 0; resample < Resamples; ++resample) {
            job.throwIfStopped();
            Tally sum = m_empty;
            for (std::size_t draw = 0; draw < m_units.size(); ++draw) {
                sum.merge(m_units[random.below(std::ssize(m_units))]);
            }
            if (const std::optional<double> score = sum.result()) {
                scores.push_back(*score);
            }
        }
        return middleOf(std::move(scores));
    }

private:
    static constexpr std::int64_t MostUnits = 1000;
    static constexpr int Resamples = 2000;

    Tally m_empty;
    std::vector<Tally> m_units;
    Random m_dealer{0, Stream::Bootstrap};
};

/// A tally of one sum over another, such as a mean.
struct RatioTally {
    double part = 0;
    double whole = 0;

    void merge(const RatioTally& other)
    {
        part += other.part;
        whole += other.whole;
    }

    std::optional<double> result() const { return whole > 0 ? std::optional(part / whole) : std::nullopt; }
};

/// Unless there is none.
void addInterval(Intervals& intervals, std::string_view metric, std::optional<Interval> interval);

} // namespace headroom
