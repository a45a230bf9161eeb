#include "formats/Checksums.h"

#include "formats/StagedNames.h"
#include "formats/Xxh64.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {

class ChecksumsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// As libxxhash 0.8.1 gives them in one call, at lengths up to several of the blocks that are read.
    void theHashIsXxh64_data()
    {
        QTest::addColumn<int>("length");
        QTest::addColumn<QString>("hash");
        QTest::newRow("0") << 0 << "ef46db3751d8e999";
        QTest::newRow("1") << 1 << "0249ac40cbc8f63e";
        QTest::newRow("15") << 15 << "063179f7ba1a31b2";
        QTest::newRow("32") << 32 << "df807c83b53dc032";
        QTest::newRow("63") << 63 << "90821c90aa0e7021";
        QTest::newRow("65536") << 65536 << "64ccfda194c7f566";
        QTest::newRow("200003") << 200003 << "35b41669ee58fa27";
    }

    void theHashIsXxh64()
    {
        QFETCH(const int, length);
        QFETCH(const QString, hash);
        std::string bytes;
        for (int place = 0; place < length; ++place) {
            bytes += static_cast<char>((200 + place) % 251);
        }
        const test::ScratchFolder scratch;
        QCOMPARE(xxh64Of(File(scratch.write("file", bytes), File::Mode::Read)), hash.toStdString());
    }

    void aMismatchIsNamed()
    {
        const test::ScratchFolder scratch;
        const auto mismatch = [&](const Checksums::Filter& isChecked = {}) {
            return Checksums(scratch / "sums").findMismatch(scratch.path(), {}, isChecked).value_or("");
        };
        scratch.write("inner/file", "four");
        QVERIFY(!Checksums(scratch / "sums").exist());
        Checksums::write(scratch / "sums", scratch.path(), {"inner/file"});
        QCOMPARE(mismatch(), "");

        scratch.write("inner/file", "foul");
        QCOMPARE(mismatch(), "inner/file does not match its checksum.");
        QCOMPARE(mismatch([](const fs::path& name) { return name != "inner/file"; }), "");
        scratch.write("inner/file", "fourth");
        QCOMPARE(mismatch(), "inner/file has 6 bytes, and was written with 4.");
        fs::remove(scratch / "inner/file");
        QCOMPARE(mismatch(), "inner/file is missing.");

        for (const char* garbled : {"", "[]", "7", R"([{"file": "../file", "bytes": 0, "xxh64": ""}])",
                                    R"([{"file": "", "bytes": 0, "xxh64": ""}])"}) {
            scratch.write("sums", garbled);
            QCOMPARE(mismatch(), "sums does not hold a list of checksums.");
        }
    }

    void messagesNameWhatWasBeingWritten()
    {
        const fs::path staged = hiddenBeside(hiddenBeside("/run/step-2", PartialSuffix) / "a.json", PartialSuffix);
        QCOMPARE(withTargetNames("Cannot move /b.partial to " + staged.string() + ": no."),
                 "Cannot move /b.partial to /run/step-2/a.json: no.");
    }
};

HEADROOM_TEST(ChecksumsTest)

} // namespace headroom

#include "ChecksumsTest.moc"
