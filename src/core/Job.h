#pragma once

#include "core/Error.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace headroom {

enum class Severity : std::uint8_t { Info, Good, Warning, Error };

/// Something the user should know, in plain words.
struct Notice {
    Severity severity = Severity::Info;
    std::string title;  ///< a few words, with no full stop
    std::string detail; ///< whole sentences: the cause, and what to do

    bool operator==(const Notice&) const = default;
};

struct Progress {
    std::string activity; ///< such as "Downloading model.safetensors"
    std::int64_t done = 0;
    std::int64_t total = 0; ///< 0 where unknown
    bool inBytes = false;
    std::optional<double> secondsLeft;
};

/// How long work reports and is cancelled. The callbacks may be empty, and run on whichever thread does the work.
struct Job {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;
    std::function<void(const Notice&)> onNotice;

    void report(const Progress& progress) const
    {
        if (onProgress) {
            onProgress(progress);
        }
    }

    void notify(const Notice& notice) const
    {
        if (onNotice) {
            onNotice(notice);
        }
    }

    void throwIfStopped() const
    {
        if (stop.stop_requested()) {
            throw Error(ErrorKind::Stopped, "Stopped.");
        }
    }
};

} // namespace headroom
