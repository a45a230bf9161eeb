#include "tests/support/ExpectText.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <QProcess>

namespace fs = std::filesystem;

namespace headroom {

/// The program as a build without FFmpeg and Arrow leaves it: with nothing in `lib/headroom`.
class ModulesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void dataThatNeedsAMissingModuleSaysWhich_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("module");
        QTest::newRow("sound") << "data/dog/bark.m4a" << "ffmpeg";
        QTest::newRow("Parquet") << "data/train.parquet" << "parquet";
    }

    void dataThatNeedsAMissingModuleSaysWhich()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, module);
        const test::ScratchFolder scratch;
        fs::create_directory(scratch / "bin");
        fs::copy(test::buildFolder() / "bin/headroom", scratch / "bin");
        scratch.write(file.toStdString(), "PAR1, of no use to libsndfile, PAR1");

        QProcess program;
        program.setProcessChannelMode(QProcess::MergedChannels);
        program.start((scratch / "bin/headroom").c_str(), {"inspect", (scratch / "data").c_str()});
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitStatus(), QProcess::NormalExit);
        const std::string said = program.readAll().toStdString();
        EXPECT_TEXT(said, fmt::format("{} module cannot be loaded", module.toStdString()));
        EXPECT_TEXT(said, "A build leaves it out");
    }
};

HEADROOM_TEST(ModulesTest)

} // namespace headroom

#include "ModulesTest.moc"
