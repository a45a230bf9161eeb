#pragma once

#include "data/Dataset.h"

#include <QStringList>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace headroom {

/// Whether a clip is to be shown. It runs on another thread, and on each later state of the data.
using ClipTest = std::function<bool(const Dataset&, const Entry&)>;

/// A text's name is its place in the data, and its length is in characters. A target or a transcript stands in for the
/// class. An image goes by how many classes it has, and its length is its pixels.
enum class ClipKey : std::uint8_t { Name, Class, Split, Length };

struct ClipQuery {
    std::shared_ptr<const Dataset> dataset;
    ClipKey key = ClipKey::Name;
    bool descending = false;
    /// Each must be somewhere in an example's texts or classes, or in a clip's path, split or group, in any letter
    /// case.
    QStringList words;
    ClipTest filter;
    ClipTest notExcluded;
};

/// Which clips a query shows, and in what order.
struct ClipOrder {
    ClipQuery query;
    std::shared_ptr<const std::vector<int>> sorted; ///< every entry
    std::vector<int> shown;
    /// For each row of the order before this one, where its clip is now. -1 if it has gone, or an edit has sorted it
    /// elsewhere.
    std::vector<int> rowsNow;
};

/// Takes a moment for a large data set, so it is not for the window's thread.
ClipOrder orderClips(const ClipQuery& query, const ClipOrder& before, const Job& job);

/// The last part of an entry's id.
std::string_view fileNameOf(const Entry& entry);
/// The same for people: a window is named by its time.
QString clipNameOf(const Entry& entry);
/// All of a clip's labels; empty where the data has none.
QString classNameOf(const Dataset& dataset, const Entry& entry);
/// "480×360".
QString sizeText(ImageSize size);

/// What a task's examples hold: "File", "Text" or "Input", and "Label", "Transcript", "Target" or "Mask".
QString inputTitle(TaskKind task);
QString targetTitle(TaskKind task);

} // namespace headroom
