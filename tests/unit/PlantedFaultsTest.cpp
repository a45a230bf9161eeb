#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <QProcess>
#include <QThreadPool>

#include <atomic>
#include <limits>
#include <thread>

namespace headroom {
namespace {

constexpr const char* FaultVariable = "HEADROOM_TEST_FAULT";

/// Within a pool's task and a queued call, whose hand-offs tests/sanitizers vouches for.
void race()
{
    std::int64_t shared = 0; // a whole word: the sanitizer remembers only four accesses to each
    std::atomic<bool> handedOver = false;
    QObject receiver;
    QThreadPool pool;
    pool.start([&] {
        QMetaObject::invokeMethod(&receiver, [&] { ++shared; }, Qt::QueuedConnection);
        ++shared; // too late: the call is on its way
        handedOver.store(true, std::memory_order_relaxed);
    });
    while (!handedOver.load(std::memory_order_relaxed)) {
        std::this_thread::yield();
    }
    QCoreApplication::sendPostedEvents();
    pool.waitForDone();
}

void commit(const QString& fault)
{
    const auto size = static_cast<std::size_t>(fault.size()); // which no compiler can foresee
    if (fault == "overrun") {
        const std::vector<int> values(size);
        qInfo("%d", *(values.data() + size));
    } else if (fault == "overflow") {
        qInfo("%d", std::numeric_limits<int>::max() + static_cast<int>(size));
    } else if (fault == "leak") {
        // On a thread that ends, so that no stack keeps the address.
        std::jthread([size] { std::ignore = std::make_unique<std::string>(size, ' ').release(); }).join();
    } else if (fault == "race") {
        race();
    }
}

} // namespace

/// With all that they are told to pass over, the sanitizers still end a program that has a fault.
class PlantedFaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        if (!test::Sanitized) {
            QSKIP("This build has no sanitizer");
        }
        commit(qEnvironmentVariable(FaultVariable));
    }

    void aFaultEndsTheProgram_data()
    {
        QTest::addColumn<QString>("report");
#ifdef __SANITIZE_THREAD__
        QTest::newRow("race") << "data race";
#else
        QTest::newRow("overrun") << "heap-buffer-overflow";
        QTest::newRow("overflow") << "signed integer overflow";
        QTest::newRow("leak") << "detected memory leaks";
#endif
    }

    void aFaultEndsTheProgram()
    {
        QFETCH(const QString, report);
        if (qEnvironmentVariableIsSet(FaultVariable)) {
            QSKIP("This is the program with the fault");
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(FaultVariable, QTest::currentDataTag());
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(QCoreApplication::applicationFilePath(), {"PlantedFaultsTest"});
        QVERIFY(program.waitForFinished(-1));
        const QString told = program.readAllStandardError();
        QVERIFY2(told.contains(report) && told.contains("PlantedFaultsTest.cpp"), qPrintable(told));
        QCOMPARE(program.exitCode(), 66);
    }
};

HEADROOM_TEST(PlantedFaultsTest)

} // namespace headroom

#include "PlantedFaultsTest.moc"
