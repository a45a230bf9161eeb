#include "runs/TrialLog.h"

#include "runs/DetectionWriter.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

constexpr std::size_t MostScores = 12;
/// A recording this long has a progress of its own, in seconds.
constexpr double SlowSeconds = 60;

} // namespace

std::span<const std::pair<std::string, double>> TrialResult::verdict() const
{
    const std::span scores(prediction.scores);
    return prediction.multiLabel ? std::span(prediction.detected)
                                 : scores.first(std::min<std::size_t>(scores.size(), 1));
}

void TrialLog::begin(TrialSetup setup)
{
    const std::scoped_lock lock(m_mutex);
    m_news.setup = std::move(setup);
    m_news.progress.reset();
}

void TrialLog::add(const Prediction& prediction)
{
    if (prediction.window) {
        addWindow(prediction);
        return;
    }
    TrialResult result{.prediction = prediction};
    result.prediction.scores.resize(std::min(prediction.scores.size(), MostScores));
    result.prediction.scores.shrink_to_fit();

    const std::scoped_lock lock(m_mutex);
    if (m_recording && m_recording->file == prediction.input) { // it broke off
        lastResult().prediction.error = prediction.error;
        m_grown = true;
        publishRecording();
    } else {
        publishRecording();
        m_news.results.push_back(std::move(result));
    }
    m_recording.reset();
}

void TrialLog::addWindow(const Prediction& prediction)
{
    std::unique_lock lock(m_mutex);
    if (!m_recording || m_recording->file != prediction.input) {
        lock.unlock(); // the taker must not wait on a disk
        RecordingDetections next = blankDetections(prediction.input);
        lock.lock();
        publishRecording();
        m_recording = std::move(next);
        m_news.results.push_back({.prediction = {.input = prediction.input}});
    }
    addDetections(*m_recording, prediction);
    m_grown = true;
    if (m_recording->seconds >= SlowSeconds && prediction.window) {
        m_news.progress = {.activity = "Seconds of " + std::filesystem::path(prediction.input).filename().string(),
                           .done = std::llround(prediction.window->second),
                           .total = std::llround(m_recording->seconds)};
    }
}

void TrialLog::report(const Progress& progress)
{
    const std::scoped_lock lock(m_mutex);
    m_news.progress = progress;
}

void TrialLog::notify(const Notice& notice)
{
    const std::scoped_lock lock(m_mutex);
    m_news.notices.push_back(notice);
}

TrialLog::News TrialLog::take()
{
    const std::scoped_lock lock(m_mutex);
    publishRecording();
    return std::exchange(m_news, {.first = m_news.first + m_news.results.size(), .progress = m_news.progress});
}

TrialResult& TrialLog::lastResult()
{
    if (m_news.results.empty() && m_recording) {
        --m_news.first;
        m_news.results.push_back({.prediction = {.input = m_recording->file}});
    }
    return m_news.results.back();
}

void TrialLog::publishRecording()
{
    if (std::exchange(m_grown, false) && m_recording) {
        auto found = std::make_shared<const RecordingDetections>(m_recording->withoutEdges());
        lastResult().found = std::move(found);
    }
}

} // namespace headroom
