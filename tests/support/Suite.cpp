#include "tests/support/Suite.h"

#include "tests/support/Sanitized.h"

#include <QTemporaryDir>

#include <map>
#include <string>

namespace headroom::test {
namespace {

std::map<std::string, SuiteFactory>& suites()
{
    static std::map<std::string, SuiteFactory> all;
    return all;
}

/// Ten times Qt Test's own limits, on a case and on a wait.
void allowForSanitizer()
{
    qputenv("QTEST_FUNCTION_TIMEOUT", "3000000");
#if QT_VERSION >= QT_VERSION_CHECK(6, 11, 0)
    QTest::defaultTryTimeout = std::chrono::seconds(50);
#endif
}

} // namespace

bool registerSuite(const char* name, SuiteFactory factory) noexcept
{
    return suites().emplace(name, factory).second;
}

void isolateEnvironment()
{
    static const QTemporaryDir home;
    for (const char* name : {"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HF_HOME"}) {
        qputenv(name, home.filePath(QString::fromLatin1(name).toLower()).toUtf8());
    }
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN",
                             "HF_TOKEN_PATH", "HF_ENDPOINT", "TRANSFORMERS_OFFLINE"}) {
        qunsetenv(name);
    }
    qputenv("HF_HUB_OFFLINE", "1");
}

int runSuites(int argc, char** argv)
{
    QStringList arguments(argv, argv + argc);
    const std::string wanted = argc > 1 ? arguments.takeAt(1).toStdString() : std::string();
    if (!wanted.empty() && !suites().contains(wanted)) {
        qCritical("There is no suite named %s.", wanted.c_str());
        return 2;
    }
    if (Sanitized) {
        allowForSanitizer();
    }
    bool failed = false;
    for (const auto& [name, factory] : suites()) {
        if (wanted.empty() || name == wanted) {
            failed |= QTest::qExec(factory().get(), arguments) != 0;
        }
    }
    return failed ? 1 : 0;
}

} // namespace headroom::test
