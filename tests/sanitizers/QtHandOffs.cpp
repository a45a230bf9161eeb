// Qt is not instrumented, and its locks are futexes, so ThreadSanitizer cannot see the order that they give. These
// stand in front of the functions of Qt that pass work between threads, and state the order that each one promises.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include <QEvent>
#include <QThreadPool>

namespace {

/// The definition that this file's hides.
template <typename Function>
Function* original(const char* symbol)
{
    void* found = ::dlsym(RTLD_NEXT, symbol);
    if (found == nullptr) {
        qFatal("This Qt has no %s.", symbol);
    }
    return reinterpret_cast<Function*>(found);
}

/// Begins after the call that started it, and ends before a wait for its pool does.
class OrderedTask final : public QRunnable {
public:
    OrderedTask(QRunnable* task, QThreadPool* pool)
        : m_task(task)
        , m_pool(pool)
    {
    }

    void run() override
    {
        __tsan_acquire(this);
        m_task->run();
    }

    ~OrderedTask() override
    {
        if (m_task->autoDelete()) {
            delete m_task;
        }
        __tsan_release(m_pool);
    }

private:
    QRunnable* m_task;
    QThreadPool* m_pool;
};

/// Qt calls this with the receiver and the event, before it delivers one.
bool orderQueuedCall(void** delivery)
{
    if (static_cast<const QEvent*>(delivery[1])->type() == QEvent::MetaCall) {
        __tsan_acquire(delivery[0]);
    }
    return false;
}

const bool registered = QInternal::registerCallback(QInternal::EventNotifyCallback, orderQueuedCall);

} // namespace

void QThreadPool::start(QRunnable* runnable, int priority)
{
    static auto* const call = original<void(QThreadPool*, QRunnable*, int)>("_ZN11QThreadPool5startEP9QRunnablei");
    auto* task = new OrderedTask(runnable, this);
    __tsan_release(task);
    call(this, task, priority);
}

bool QThreadPool::waitForDone(QDeadlineTimer deadline)
{
    static auto* const call =
        original<bool(QThreadPool*, QDeadlineTimer)>("_ZN11QThreadPool11waitForDoneE14QDeadlineTimer");
    const bool done = call(this, deadline);
    if (done) {
        __tsan_acquire(this);
    }
    return done;
}

QThreadPool::~QThreadPool()
{
    waitForDone();
}

bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slotObj, Qt::ConnectionType type,
                                   qsizetype parameterCount, const void* const* params, const char* const* names,
                                   const QtPrivate::QMetaTypeInterface* const* metaTypes)
{
    static auto* const call =
        original<bool(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, qsizetype, const void* const*,
                      const char* const*, const QtPrivate::QMetaTypeInterface* const*)>(
            "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeExPKPKvPKPKc"
            "PKPKNS2_18QMetaTypeInterfaceE");
    __tsan_release(object);
    return call(object, slotObj, type, parameterCount, params, names, metaTypes);
}
