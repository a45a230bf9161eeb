#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <QXmlStreamReader>

namespace fs = std::filesystem;

namespace headroom {
namespace {

QString textOf(const fs::path& path)
{
    return QString::fromStdString(test::contentOf(path));
}

/// From a file of NAME=VALUE lines.
QString valueIn(const fs::path& file, const QString& name)
{
    const QRegularExpression line("^" + name + "=(.*)$", QRegularExpression::MultilineOption);
    return line.match(textOf(file)).captured(1);
}

/// A variable of this build's CMake cache.
QString cached(const QString& variable)
{
    return valueIn(test::buildFolder() / "CMakeCache.txt", variable + ":[A-Z]+");
}

test::Outcome run(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {.exitCode = exited ? process.exitCode() : -1,
            .out = process.readAllStandardOutput().toStdString(),
            .err = process.readAllStandardError().toStdString()};
}

} // namespace

/// What `cmake --install` gives, after it has been moved.
class InstallationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        // Naming the only component spares install_manifest.txt, which lists a real installation's files.
        const test::Outcome installed =
            run(cached("CMAKE_COMMAND"),
                {"--install", test::buildFolder().c_str(), "--component", "Unspecified", "--prefix", m_first.c_str()});
        EXPECT_EXIT(installed, 0);
        fs::rename(m_first, m_prefix);
    }

    void everyModuleThatWasBuiltIsInstalled()
    {
        std::error_code none;
        for (const fs::path& module : fs::directory_iterator(test::buildFolder() / "lib/headroom", none)) {
            QVERIFY2(fs::exists(m_prefix / "lib/headroom" / module.filename()), module.c_str());
        }
    }

    void noLibraryIsSoughtInTheBuildOrTheCurrentFolder()
    {
        std::vector<fs::path> binaries{m_program};
        std::error_code none;
        binaries.insert(binaries.end(), fs::directory_iterator(m_prefix / "lib/headroom", none), {});
        for (const fs::path& binary : binaries) {
            const test::Outcome listing = run(cached("CMAKE_READELF"), {"--dynamic", binary.c_str()});
            EXPECT_EXIT(listing, 0);
            const auto path = QRegularExpression(R"(PATH\).*\[(.*)\])").match(QString::fromStdString(listing.out));
            QVERIFY(path.hasMatch() || binary != m_program);
            for (const QString& folder : path.hasMatch() ? path.captured(1).split(':') : QStringList()) {
                QVERIFY2(folder.startsWith('/') || folder.startsWith("$ORIGIN"), listing.out.c_str());
                QVERIFY2(!folder.startsWith(test::buildFolder().c_str()), listing.out.c_str());
            }
        }
    }

    void noDataFileNamesTheCheckout()
    {
        for (const fs::path& file : fs::recursive_directory_iterator(m_prefix / "share")) {
            QVERIFY2(!fs::is_symlink(file), file.c_str());
            QVERIFY2(!textOf(file).contains(QString(test::sourceFolder().c_str()) + '/'), file.c_str());
        }
    }

    void itTrainsOnTheDemo()
    {
        QStringList arguments;
        for (const std::string& word : test::smallRun({"train", "--max_steps", "2", "--json"})) {
            arguments << word.c_str();
        }
        const test::Outcome trained = run(m_program.c_str(), arguments);
        EXPECT_EXIT(trained, 0);
        QCOMPARE(trained.json().at("status"), "finished");
    }

    void itsWindowOpensTheDemoWithItsOwnPlotLibrary()
    {
        if (!hasWindow()) {
            QSKIP("This build has no window");
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("QT_QPA_PLATFORM", "offscreen");
        environment.insert("XDG_CACHE_HOME", (m_scratch / "cache").c_str());
        QProcess window;
        window.setProcessEnvironment(environment);
        window.start(m_program.c_str(), {"demo"});
        QVERIFY(window.waitForStarted());
        QTRY_VERIFY2_WITH_TIMEOUT(fs::exists(m_scratch / "cache/headroom/demo"), window.readAllStandardError(), 60'000);

        const QStringList mappings = textOf(fmt::format("/proc/{}/maps", window.processId())).split('\n');
        QVERIFY(!mappings.filter("libqoffscreen").isEmpty());
        QCOMPARE(mappings.filter("libQCustomPlot").isEmpty(), !cached("QCustomPlot_LIBRARY").endsWith(".so"));
        QCOMPARE(mappings.filter("libQCustomPlot").filter(m_prefix.c_str()), mappings.filter("libQCustomPlot"));

        window.terminate();
        QVERIFY(window.waitForFinished());
        QCOMPARE(window.exitStatus(), QProcess::NormalExit);
        QCOMPARE(window.exitCode(), 0);
    }

    void theDesktopFilesLeadToOneAnotherAndToTheProgram()
    {
        if (!hasWindow()) {
            QSKIP("This build has no window");
        }
        QXmlStreamReader metainfo(textOf(fs::directory_iterator(m_prefix / "share/metainfo")->path()));
        fs::path entry;
        while (!metainfo.atEnd()) {
            if (metainfo.readNext() == QXmlStreamReader::StartElement && metainfo.name() == u"launchable") {
                entry = m_prefix / "share/applications" / metainfo.readElementText().toStdString();
            }
        }
        QCOMPARE(metainfo.error(), QXmlStreamReader::NoError);
        QCOMPARE(valueIn(entry, "Exec"), QString("\"%1/bin/headroom\" %f").arg(m_first.c_str()));
        const std::string icon = valueIn(entry, "Icon").toStdString() + ".svg";
        QVERIFY(fs::exists(m_prefix / "share/icons/hicolor/scalable/apps" / icon));
    }

    void eachShellHasItsCompletions()
    {
        for (const auto& [shell, file] : {std::pair("bash", "share/bash-completion/completions/headroom"),
                                          std::pair("zsh", "share/zsh/site-functions/_headroom"),
                                          std::pair("fish", "share/fish/vendor_completions.d/headroom.fish")}) {
            const test::Outcome printed = run(m_program.c_str(), {"completions", shell});
            EXPECT_EXIT(printed, 0);
            QCOMPARE(test::contentOf(m_prefix / file), printed.out);
        }
    }

    void whatItCarriesHasItsLicence()
    {
        const fs::path licences = m_prefix / "share/licenses/headroom";
        EXPECT_TEXT(test::contentOf(licences / "LICENSE"), "GNU GENERAL PUBLIC LICENSE");
        std::vector<std::string> libraries{"CLI11", "fmt", "nlohmann_json"};
        if (hasWindow()) {
            libraries.emplace_back("QCustomPlot");
        }
        for (const std::string& library : libraries) {
            EXPECT_TEXT(test::contentOf(fs::directory_iterator(licences / library)->path()), "Copyright");
        }
    }

private:
    static bool hasWindow() { return cached("HEADROOM_GUI") == "ON"; }

    test::ScratchFolder m_scratch;
    fs::path m_first = m_scratch / "first prefix";
    fs::path m_prefix = m_scratch / "moved prefix";
    fs::path m_program = m_prefix / "bin/headroom";
};

HEADROOM_TEST(InstallationTest)

} // namespace headroom

#include "InstallationTest.moc"
