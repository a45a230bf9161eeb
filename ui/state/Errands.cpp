#include "ui/state/Errands.h"

namespace headroom {

Errands::Errands()
{
    m_pool.setMaxThreadCount(1);
}

void Errands::run(std::function<void()> work, std::function<void()> onDone, Background::ErrorHandler onError)
{
    m_pool.start([this, work = std::move(work), answer = std::move(onDone), onError = std::move(onError)]() mutable {
        try {
            work();
        } catch (const std::exception& exception) {
            answer = [onError, error = Error(ErrorKind::Failed, exception.what())] { onError(error); };
        }
        QMetaObject::invokeMethod(this, answer, Qt::QueuedConnection);
    });
}

} // namespace headroom
