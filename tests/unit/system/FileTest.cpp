#include "system/File.h"

#include "core/Error.h"
#include "system/Folders.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Paths.h"
#include "tests/support/ScopedEnvironment.h"
#include "tests/support/Suite.h"

#include <QScopeGuard>

namespace fs = std::filesystem;

namespace headroom {
namespace {

void append(File& file, std::string_view text)
{
    file.append(std::as_bytes(std::span(text)));
}

std::string read(const File& file, std::int64_t offset, std::size_t count)
{
    std::string text(count, '\0');
    file.readAt(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

/// The exit code and the message, or nothing if `action` succeeds.
std::string outcome(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return fmt::format("{} {}", static_cast<int>(error.kind()), error.what());
    }
    return {};
}

} // namespace

class FileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void appendKeepsAndReplaceEmpties()
    {
        const test::ScratchFolder folder;
        const fs::path path = folder.write("log", "one ");
        File file(path, File::Mode::Append);
        append(file, "two");
        file.sync();
        QCOMPARE(read(File(path, File::Mode::Read), 2, 5), "e two");
        QCOMPARE(File(path, File::Mode::Replace).size(), 0);
    }

    void appendingAfterTruncationLeavesNoHole()
    {
        const test::ScratchFolder folder;
        File file(folder / "log", File::Mode::Replace);
        append(file, "whole torn");
        file.truncate(5);
        append(file, "!");
        QCOMPARE(file.size(), 6);
        QCOMPARE(read(file, 0, 6), "whole!");
    }

    void errorsNameTheFileAndTheReason()
    {
        const test::ScratchFolder folder;
        const std::string top = folder.path().string();
        const File small(folder.write("small", "abc"), File::Mode::Read);
        QCOMPARE(outcome([&] { File(folder / "absent", File::Mode::Read).size(); }),
                 "2 Cannot open " + top + "/absent: No such file or directory.");
        QCOMPARE(outcome([&] { File(top, File::Mode::Read).size(); }),
                 "2 Cannot open " + top + ": expected a file, found a folder.");
        QCOMPARE(outcome([&] { File(folder / "absent/new", File::Mode::Replace).size(); }),
                 "1 Cannot write " + top + "/absent/new: No such file or directory.");
        QCOMPARE(outcome([&] { read(small, 1, 8); }),
                 "1 Cannot read " + top + "/small: expected 8 bytes at offset 1, found 2.");
        QCOMPARE(outcome([&] { syncFolder(folder / "absent"); }),
                 "1 Cannot flush " + top + "/absent: No such file or directory.");
        QCOMPARE(outcome([&] { syncFolder(top); }), "");

        File full("/dev/full", File::Mode::Append);
        QCOMPARE(outcome([&] { append(full, "x"); }), "1 Cannot write /dev/full: No space left on device.");
    }

    void temporaryFileHasNoName()
    {
        const test::ScratchFolder folder;
        File file = File::temporary(folder.path());
        append(file, "scores");
        QCOMPARE(read(file, 0, 6), "scores");
        QVERIFY(fs::is_empty(folder.path()));
        QCOMPARE(read(File(file.alias(), File::Mode::Read), 0, 6), "scores");
    }

    void refusesATextThatHoldsAToken()
    {
        const test::ScratchFolder folder;
        test::ScopedEnvironment environment;
        environment.set("HOME", folder / "home");
        environment.set("HF_HOME", folder / "moved");
        environment.set("HF_TOKEN", "hf_inTheVariableAlone");
        folder.write("moved/stored_tokens", "[a-long-name-for-work]\nhf_token = hf_storedButNotInUse\n");
        const auto opening = [](const fs::path& path) { return outcome([&] { File(path, File::Mode::Read); }); };

        EXPECT_TEXT(opening(folder.write("moved/token", "hf_theOneThatIsInUse\n")), "Hugging Face token");
        EXPECT_TEXT(opening(folder.write("home/.cache/huggingface/token", "hf_leftBeforeTheMove")),
                    "Hugging Face token");
        EXPECT_TEXT(opening(folder.write("profile", "export HF_TOKEN=hf_inTheVariableAlone\n")), "Hugging Face token");
        EXPECT_TEXT(opening(folder.write("git", "https://me:hf_storedButNotInUse@example.org\n")),
                    "Hugging Face token");

        environment.set("HF_TOKEN", "none");
        QCOMPARE(opening(folder.write("texts", "none [a-long-name-for-work] hf_token = hf_aStrangersMadeUpOne")), "");
    }

    void lockLastsUntilItsOwnFileCloses()
    {
        const test::ScratchFolder folder;
        const fs::path path = folder / "lock";
        File first(path, File::Mode::Append);
        File second(path, File::Mode::Append);
        QVERIFY(!second.isLocked());
        QVERIFY(first.tryLock());
        QVERIFY(!first.isLocked());
        // This reader closes at once, which would release a lock that belonged to the process.
        QVERIFY(File(path, File::Mode::Read).isLocked());
        QVERIFY(!second.tryLock());

        File moved = std::move(first);
        QVERIFY(second.isLocked());
        moved = File(folder / "other", File::Mode::Append);
        QVERIFY(second.tryLock());
    }

    void folderBytesCountsALinkedFileOnce()
    {
        const test::ScratchFolder folder;
        const fs::path blob = folder.write("blobs/a", "12345");
        folder.write("snapshot/config", "123");
        fs::create_symlink(blob, folder / "snapshot/weights");
        fs::create_symlink(folder / "absent", folder / "snapshot/broken");
        fs::create_directory_symlink(folder.path(), folder / "snapshot/loop");
        QCOMPARE(folderBytes(folder.path()), 8);
        QCOMPARE(folderBytes(folder / "snapshot"), 8);
        QCOMPARE(folderBytes(folder / "absent"), 0);
    }

    void freeSpaceIsKnownForAFolderNotYetMade()
    {
        const test::ScratchFolder folder;
        QVERIFY(freeDiskBytes(folder / "not/yet") > 0);
        QVERIFY(freeDiskBytes("not/yet") > 0);
        QCOMPARE(freeDiskBytes("/proc/not/yet"), 0);
    }

    void foldersFollowXdg()
    {
        const auto restore = qScopeGuard([before = qgetenv("XDG_DATA_HOME")] { qputenv("XDG_DATA_HOME", before); });
        qputenv("XDG_DATA_HOME", "/somewhere");
        QCOMPARE(dataFolder().string(), "/somewhere/headroom");
        for (const char* ignored : {"", "relative"}) {
            qputenv("XDG_DATA_HOME", ignored);
            QCOMPARE(dataFolder().string(), (homeFolder() / ".local/share/headroom").string());
        }
        QCOMPARE(cacheFolder().string(), qgetenv("XDG_CACHE_HOME").toStdString() + "/headroom");
    }
};

HEADROOM_TEST(FileTest)

} // namespace headroom

#include "FileTest.moc"
