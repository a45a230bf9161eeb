#include "data/DataPresence.h"

#include "tests/support/ExpectError.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

Dataset writtenTo(const test::ScratchFolder& scratch, std::vector<Entry> entries)
{
    Dataset dataset;
    dataset.root = scratch.path();
    dataset.entries = std::move(entries);
    for (Entry& entry : dataset.entries) {
        entry.split = Split::Train;
        scratch.write(entry.file(), "");
        if (!entry.mask.empty()) {
            scratch.write(entry.mask, "");
        }
    }
    return dataset;
}

} // namespace

class DataPresenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFolderHasGoneWithItsLastFile()
    {
        const test::ScratchFolder scratch;
        const Dataset dataset = writtenTo(scratch, {{.id = "a/1.wav"}, {.id = "b/1.wav"}, {.id = "a/2.wav"}});
        const DataPresence presence(dataset);
        fs::remove(scratch / "a/2.wav");
        presence.require(2);
        fs::rename(scratch / "a/1.wav", scratch / "a/notes.txt");
        EXPECT_ERROR(Failed, "a/2.wav and the files beside it have gone", presence.require(2));
        presence.require(1);
        DataPresence(dataset).require(2);
    }

    void masksAndFilesOfManyExamplesCount()
    {
        const test::ScratchFolder scratch;
        const Dataset dataset = writtenTo(scratch, {{.id = "images/1.png", .mask = "masks/1.png"},
                                                    {.id = "first.parquet#0", .portion = Portion::Row},
                                                    {.id = "second.parquet#0", .portion = Portion::Row}});
        const DataPresence presence(dataset);
        fs::remove_all(scratch / "masks");
        fs::remove(scratch / "first.parquet");
        EXPECT_ERROR(Failed, "masks/1.png and the files beside it have gone", presence.require(0));
        EXPECT_ERROR(Failed, "first.parquet has gone", presence.require(1));
        presence.require(2);
    }
};

HEADROOM_TEST(DataPresenceTest)

} // namespace headroom

#include "DataPresenceTest.moc"
