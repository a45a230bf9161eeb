#include "data/layouts/Layout.h"

#include "data/images/OtherPictures.h"
#include "data/images/Pairing.h"
#include "data/images/PictureTables.h"
#include "data/texts/ColumnKinds.h"

#include <algorithm>

namespace headroom {
namespace {

// Each list goes from the layout that says most about its data to the one that says least.

std::vector<Layout> soundLayouts()
{
    return {parquetLayout(), annotationsLayout(),  speechCommandsLayout(),
            tableLayout(),   classFoldersLayout(), fileNamesLayout()};
}

/// Beside Parquet files, the rest is notes.
std::vector<Layout> textLayouts(const Source& source, const Options& options)
{
    if (textShardsLayout().probe(source, options)) {
        return {textShardsLayout()};
    }
    return {alignedFilesLayout(), textFoldersLayout(), textTablesLayout()};
}

/// If none fits, it has no rows, and their problems.
Listing firstThatFits(const std::vector<Layout>& layouts, const Source& source, const Options& options, const Job& job)
{
    std::vector<Problem> problems = source.tree.problems;
    for (const Layout& layout : layouts) {
        if (!layout.probe(source, options)) {
            continue;
        }
        Listing listing = layout.list(source, options, job);
        problems.insert(problems.end(), listing.problems.begin(), listing.problems.end());
        if (!listing.files.empty()) {
            listing.layout = listing.layout.empty() ? layout.name : listing.layout;
            listing.problems = std::move(problems);
            return listing;
        }
    }
    return {.problems = std::move(problems)};
}

Listing listSounds(const Source& source, const Options& options, const Job& job)
{
    Listing listing = firstThatFits(soundLayouts(), source, options, job);
    const std::optional<TaskKind> task = chosenTask(options);
    if (!listing.files.empty()) {
        if (!task) {
            refuseListOfPictures(source, listing.files);
        }
        return listing;
    }
    const std::string need = task ? fmt::format(", which the task {} needs", infoOf(*task).name) : "";
    if (listing.problems.empty()) {
        if (!task) {
            refuseOtherFormats(source);
        }
        throw badInput("{} holds no sound files{}. Expected a folder of them, a table beside them, or Parquet files.",
                       source.path.string(), task ? need : " or texts, nor images with masks");
    }
    throw badInput("{} gives no sound files{}. {}", source.path.string(), need, listing.problems.front().message);
}

Listing listTexts(const Source& source, const Options& options, const Job& job)
{
    return firstThatFits(textLayouts(source, options), source, options, job);
}

/// Whether, with no task, any pictures are likelier to be figures.
bool holdsTexts(const Source& source, const Options& options, const Job& job)
{
    try {
        return !chosenTask(options) && areTextsOfTheirOwn(listTexts(source, options, job));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        return false;
    }
}

/// With no task, it has no rows where the data is of another kind.
Listing listImages(const Source& source, const Options& options, const Job& job)
{
    Listing listing = firstThatFits({imageShardsLayout(), imageTablesLayout()}, source, options, job);
    if (!listing.files.empty()) {
        return listing;
    }
    try {
        listing = firstThatFits({imageFoldersLayout()}, source, options, job);
    } catch (const Error&) {
        refuseCoco(source, options);
        if (holdsTexts(source, options, job)) {
            return {};
        }
        refuseYolo(source, options);
        refuseOtherFormats(source);
        throw;
    }
    if (!listing.files.empty()) {
        // A figure is often saved in both formats.
        const bool mayBeCopies = listing.guesses.label == MasksByExtension;
        return mayBeCopies && holdsTexts(source, options, job) ? Listing() : std::move(listing);
    }
    refuseCoco(source, options);
    refuseYolo(source, options);
    if (chosenTask(options)) {
        refuseOtherFormats(source);
        throw badInput("{} gives no images with masks, which the task {} needs. Expected a folder of each, a table "
                       "with a column of each, or Parquet files.",
                       source.path.string(), options.text("task"));
    }
    return listing;
}

/// A table of texts may well lie in a folder with sounds that have nothing to do with it.
Listing listTableAmongSounds(const Source& source, const Options& options, const Job& job)
{
    try {
        return listSounds(source, options, job);
    } catch (const Error& error) {
        Listing texts = error.kind() == ErrorKind::BadInput ? listTexts(source, options, job) : Listing();
        if (texts.files.empty() || std::ranges::none_of(texts.columns, looksLikeProse)) {
            throw;
        }
        return texts;
    }
}

} // namespace

Listing listSource(const Source& source, const Options& options, const Job& job)
{
    const std::optional<TaskKind> task = chosenTask(options);
    if (!task || infoOf(*task).segments) {
        if (Listing images = listImages(source, options, job); !images.files.empty()) {
            return images;
        }
    }
    if (task ? infoOf(*task).hears : !source.tree.sounds.empty()) {
        return (!task && source.isTable ? listTableAmongSounds : listSounds)(source, options, job);
    }
    Listing listing = listTexts(source, options, job);
    if (!listing.files.empty()) {
        return listing;
    }
    if (const auto row = std::ranges::find(listing.problems, "malformed_row", &Problem::kind);
        row != listing.problems.end()) {
        throw badInput("No row of {} can be read. {}", source.path.string(), row->message);
    }
    if (!task) {
        return listSounds(source, options, job);
    }
    throw badInput("{} gives no texts, which the task {} needs. {}", source.path.string(), infoOf(*task).name,
                   listing.problems.empty()
                       ? "Expected a table of them, Parquet files, a pair of files such as train.en "
                         "and train.de, or a folder of .txt files for each class."
                       : listing.problems.front().message);
}

} // namespace headroom
