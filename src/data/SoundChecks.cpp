#include "data/SoundChecks.h"

#include "audio/LevelMeter.h"
#include "audio/SoundFile.h"
#include "core/DataSources.h"
#include "data/Duplicates.h"
#include "data/Location.h"
#include "data/Parallel.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <mutex>
#include <unordered_map>

namespace headroom {
namespace {

/// -80 dB, which is three steps of 16 bits: dither, but no room's noise.
constexpr double SilentAmplitude = 1e-4;
constexpr double ClippedShare = 0.01;
/// Of a Parquet row, which is decoded to memory.
constexpr double SecondsAtOnce = 120;

bool isStreamed(const Dataset& dataset, const Entry& entry)
{
    return entry.estimated || isRemote(locationOf(dataset.root, entry.file()));
}

/// The rows to decode together: a recording's windows, by their start, or else one alone.
std::vector<Rows> passesOver(const Dataset& dataset)
{
    std::vector<Rows> passes;
    std::unordered_map<std::string_view, std::size_t> recordings;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        const Entry& entry = dataset.entries[row];
        if (isStreamed(dataset, entry)) {
            continue;
        }
        const std::size_t pass = entry.portion == Portion::Window
                                     ? recordings.try_emplace(entry.file(), passes.size()).first->second
                                     : passes.size();
        passes.resize(std::max(passes.size(), pass + 1));
        passes[pass].push_back(row);
    }
    for (Rows& rows : passes) {
        std::ranges::sort(rows, {}, [&](std::size_t row) { return dataset.entries[row].start; });
    }
    // A shard's rows in their order, so that each part of it is read once.
    std::ranges::stable_sort(passes, {}, [&](const Rows& rows) {
        const Entry& entry = dataset.entries[rows.front()];
        return entry.portion == Portion::Row ? std::pair(entry.file(), entry.start)
                                             : std::pair(std::string_view(), std::int64_t{0});
    });
    return passes;
}

class Listener {
public:
    Listener(const Dataset& dataset, const Job& job)
        : m_dataset(dataset)
        , m_job(job)
    {
    }

    std::vector<Problem> run()
    {
        const std::vector<Rows> passes = passesOver(m_dataset);
        for (const Rows& rows : passes) {
            for (const std::size_t row : rows) {
                m_totalSeconds += m_dataset.entries[row].audio.seconds();
            }
        }
        // Progress goes by the sound, since one file may be all that there is.
        forEachInParallel(passes.size(), {}, {.stop = m_job.stop}, [&](std::size_t pass) { listen(passes[pass]); });
        report(m_totalSeconds);

        std::vector<Problem> problems;
        problems.reserve(m_problems.size());
        for (auto& [row, problem] : m_problems) {
            problems.push_back(std::move(problem));
        }
        return problems;
    }

private:
    struct Measured {
        std::size_t row = 0;
        LevelMeter meter;
    };

    void listen(const Rows& rows)
    {
        try {
            if (m_dataset.entries[rows.front()].portion == Portion::Row) {
                listenToRow(rows.front());
            } else {
                listenToFile(rows);
            }
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::BadInput) {
                throw;
            }
            addUnreadable(rows, error.what());
        }
    }

    void listenToRow(std::size_t row)
    {
        const Entry& entry = m_dataset.entries[row];
        LevelMeter meter(1);
        for (bool more = true; more;) {
            m_job.throwIfStopped();
            const double start = static_cast<double>(meter.frames()) / entry.audio.sampleRate;
            const Waveform piece = m_dataset.reader->read(entry, {.startSeconds = start, .seconds = SecondsAtOnce});
            meter.add(piece.samples);
            advance(piece.seconds());
            more = piece.seconds() >= SecondsAtOnce && meter.frames() < entry.audio.frames;
        }
        if (meter.frames() < entry.audio.frames) {
            addUnreadable({row}, breaksOff(entry.id, meter.frames(), entry.audio.sampleRate));
        } else {
            judge(row, meter);
        }
    }

    /// In one pass, however the windows overlap.
    void listenToFile(const Rows& rows)
    {
        const Entry& first = m_dataset.entries[rows.front()];
        SoundFile sound(locationOf(m_dataset.root, first.file()));
        auto next = rows.begin();
        std::list<Measured> open;
        std::int64_t position = 0;
        while (next != rows.end() || !open.empty()) {
            const std::span<const float> chunk = sound.readChannels();
            if (chunk.empty()) {
                Rows missing(next, rows.end());
                std::ranges::transform(open, std::back_inserter(missing), &Measured::row);
                addUnreadable(missing, breaksOff(first.file(), position, sound.sampleRate()));
                return;
            }
            const std::int64_t end = position + (std::ssize(chunk) / sound.channels());
            for (; next != rows.end() && m_dataset.entries[*next].start < end; ++next) {
                open.push_back({.row = *next, .meter = LevelMeter(sound.channels())});
            }
            m_job.throwIfStopped();
            open.remove_if([&](Measured& clip) { return measure(clip, chunk, position, sound.channels()); });
            position = end;
        }
        if (sound.isDamaged()) {
            addUnreadable(rows, fmt::format("{} is damaged: parts of it cannot be decoded. Copy or download it again, "
                                            "or exclude it.",
                                            first.file()));
        }
    }

    /// Takes the clip's share of a chunk that starts at `position`. Returns whether the clip is done.
    bool measure(Measured& clip, std::span<const float> chunk, std::int64_t position, int channels)
    {
        const Entry& entry = m_dataset.entries[clip.row];
        const std::int64_t skipped = std::max<std::int64_t>(0, entry.start - position);
        const std::int64_t frames =
            std::min((std::ssize(chunk) / channels) - skipped, entry.audio.frames - clip.meter.frames());
        clip.meter.add(chunk.subspan(skipped * channels, frames * channels));
        advance(static_cast<double>(frames) / entry.audio.sampleRate);
        const bool done = clip.meter.frames() == entry.audio.frames;
        if (done) {
            judge(clip.row, clip.meter);
        }
        return done;
    }

    static std::string breaksOff(std::string_view file, std::int64_t frames, int sampleRate)
    {
        return fmt::format("{} is damaged: its sound breaks off after {:.1f} s. Copy or download it again, or exclude "
                           "it.",
                           file, static_cast<double>(frames) / sampleRate);
    }

    void judge(std::size_t row, const LevelMeter& meter)
    {
        const Entry& entry = m_dataset.entries[row];
        const auto found = [&](const char* kind, std::string message) {
            add(row, {.kind = kind, .item = entry.id, .message = std::move(message), .clips = {entry.id}});
        };
        const bool background = entry.label >= 0 && m_dataset.classes.at(entry.label) == m_dataset.backgroundLabel;
        if (meter.amplitude() < SilentAmplitude) {
            if (!background) {
                found("silent", fmt::format("{} is silent, so it says nothing of its class. Exclude it, unless "
                                            "silence is what it should hold.",
                                            entry.id));
            }
        } else if (meter.clippedShare() >= ClippedShare) {
            found("clipped", fmt::format("{} is clipped: {:.0f}% of its samples are at full scale. It was recorded or "
                                         "saved too loud; exclude it if the distortion is not usual for its class.",
                                         entry.id, 100 * meter.clippedShare()));
        }
    }

    void addUnreadable(const Rows& rows, std::string message)
    {
        const Entry& first = m_dataset.entries[rows.front()];
        Problem problem{.kind = "unreadable",
                        .item = first.portion == Portion::Window ? std::string(first.file()) : first.id,
                        .message = std::move(message)};
        for (const std::size_t row : rows) {
            problem.clips.push_back(m_dataset.entries[row].id);
        }
        add(rows.front(), std::move(problem));
    }

    void add(std::size_t row, Problem problem)
    {
        const std::scoped_lock lock(m_mutex);
        m_problems.emplace(row, std::move(problem));
    }

    void advance(double seconds)
    {
        constexpr double Reports = 500;
        const std::scoped_lock lock(m_mutex);
        m_doneSeconds += seconds;
        if (m_doneSeconds >= m_nextReport) {
            m_nextReport = m_doneSeconds + (m_totalSeconds / Reports);
            report(std::min(m_doneSeconds, m_totalSeconds));
        }
    }

    void report(double seconds) const
    {
        m_job.report({.activity = "Checking seconds of sound",
                      .done = std::llround(std::ceil(seconds)),
                      .total = std::llround(std::ceil(m_totalSeconds))});
    }

    const Dataset& m_dataset;
    const Job& m_job;
    double m_totalSeconds = 0;
    std::mutex m_mutex; ///< for those below
    double m_doneSeconds = 0;
    double m_nextReport = 0;
    std::multimap<std::size_t, Problem> m_problems; ///< by row
};

} // namespace

std::vector<Problem> checkSounds(const Dataset& dataset, const Job& job)
{
    return infoOf(dataset.task).hears ? Listener(dataset, job).run() : std::vector<Problem>();
}

} // namespace headroom
