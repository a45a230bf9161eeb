#include "ui/pages/tryit/TrialFeed.h"

#include "ui/state/Bulky.h"

#include <chrono>

namespace headroom {
namespace {

constexpr std::chrono::milliseconds Tick(125);
constexpr int QuietTicks = 4;

} // namespace

TrialFeed::TrialFeed(Engine& engine, QObject* parent)
    : QObject(parent)
    , m_engine(engine)
{
    m_ticker.setInterval(Tick);
    connect(&m_ticker, &QTimer::timeout, this, [this] {
        const std::optional<Progress> progress = collect();
        if (++m_ticks >= QuietTicks) {
            Q_EMIT progressed(progress);
        }
    });
}

void TrialFeed::start(TrialRequest request)
{
    clear();
    m_request = request;
    m_log = std::make_shared<TrialLog>();
    m_masks = shareBulky(Masks());
    m_background.run(
        [&engine = m_engine, request = std::move(request), log = m_log, masks = m_masks](const Job& job) mutable {
            if (infoOf(request.task).segments) {
                masks->folder = request.inputs.maskFolder = masks->owner.make();
            }
            runTrial(engine, request, *log, job);
        },
        [this] { finish(std::nullopt); }, [this](const Error& error) { finish(error); });
    m_ticks = 0;
    m_ticker.start();
}

void TrialFeed::cancel()
{
    if (isBusy()) {
        m_background.cancel();
        finish(Error(ErrorKind::Stopped, "Stopped."));
    }
}

void TrialFeed::clear()
{
    m_background.cancel();
    m_ticker.stop();
    m_request.reset();
    m_setup = {};
    m_notices.clear();
    m_log.reset();
    m_masks.reset();
}

std::optional<Progress> TrialFeed::collect()
{
    TrialLog::News news = m_log->take();
    m_notices.insert(m_notices.end(), news.notices.begin(), news.notices.end());
    if (news.setup) {
        m_setup = std::move(*news.setup);
        Q_EMIT settled();
    }
    if (!news.results.empty()) {
        Q_EMIT arrived(news.first, news.results);
    }
    return news.progress;
}

void TrialFeed::finish(const std::optional<Error>& error)
{
    m_ticker.stop();
    collect();
    Q_EMIT ended(error);
}

} // namespace headroom
