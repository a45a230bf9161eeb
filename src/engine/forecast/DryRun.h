#pragma once

#include <c10/core/DeviceType.h>

#include <cstdint>
#include <functional>

namespace headroom {

/// What some computation comes to, on any machine.
struct Work {
    /// Beyond `from` by `times` the difference to `to`.
    static Work along(const Work& from, const Work& to, double times);

    double productFlops = 0;
    double convolutionFlops = 0;
    double bytes = 0; ///< of tensors made, and of matrices read
    double operations = 0;
};

/// Lets real code, autograd included, run on libtorch's Meta tensors, which have shapes and no values. Call it once,
/// before any other thread uses libtorch.
void installDryRuns();

/// For as long as it lives, measures what this thread does with Meta tensors, as if it were done on `device`.
class DryRun {
public:
    /// `onPeak` is called whenever the tensors reach a new peak.
    DryRun(c10::DeviceType device, std::function<void()> onPeak);
    ~DryRun();
    DryRun(const DryRun&) = delete;
    DryRun& operator=(const DryRun&) = delete;

    /// This thread's; null if it has none.
    static DryRun* current();

    /// Negative as a tensor is freed.
    void addBytes(std::int64_t bytes);

    /// Calls `work` once, and counts it as if it were done so many times.
    void countAs(double times, const std::function<void()>& work);

    c10::DeviceType device() const { return m_device; }
    /// Above what was held when it began.
    std::int64_t peakBytes() const { return m_peak; }
    Work& work() { return m_work; }

private:
    c10::DeviceType m_device;
    std::function<void()> m_onPeak;
    std::uint64_t m_observer;
    std::int64_t m_held = 0;
    std::int64_t m_peak = 0;
    Work m_work;
};

} // namespace headroom
