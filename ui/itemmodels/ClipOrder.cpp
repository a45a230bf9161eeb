#include "ui/itemmodels/ClipOrder.h"

#include "data/Names.h"
#include "ui/state/Clip.h"
#include "ui/state/Excerpts.h"
#include "ui/state/Strings.h"

#include <QObject>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_map>

namespace headroom {
namespace {

bool comesBefore(const Entry& left, const Entry& right, ClipKey key)
{
    switch (key) {
    case ClipKey::Class:
        return std::tie(left.label, left.otherLabels) < std::tie(right.label, right.otherLabels);
    case ClipKey::Split:
        return left.split < right.split;
    case ClipKey::Length:
        return left.estimated != right.estimated ? right.estimated : left.audio.seconds() < right.audio.seconds();
    case ClipKey::Name:
        break;
    }
    return NaturalOrder{}(fileNameOf(left), fileNameOf(right));
}

bool imageComesBefore(const Entry& left, const Entry& right, ClipKey key)
{
    if (key == ClipKey::Class && left.otherLabels.size() != right.otherLabels.size()) {
        return left.otherLabels.size() < right.otherLabels.size();
    }
    return key == ClipKey::Length ? left.image.pixels() < right.image.pixels() : comesBefore(left, right, key);
}

/// `less` compares two entries by their numbers.
std::vector<int> sortedBy(const ClipQuery& query, const auto& less, const Job& job)
{
    std::vector<int> sorted(query.dataset->entries.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, [&](int left, int right) {
        job.throwIfStopped();
        if (query.descending) {
            std::swap(left, right);
        }
        return less(left, right);
    });
    return sorted;
}

/// Reads each entry's texts once, and keeps only their key.
std::vector<int> sortedByTexts(const ClipQuery& query, const auto& keyOf, const Job& job)
{
    std::vector<decltype(keyOf(Texts()))> keys(query.dataset->entries.size());
    for (std::int64_t entry = 0; entry < std::ssize(keys); ++entry) {
        job.throwIfStopped();
        keys[entry] = keyOf(query.dataset->textsOf(entry));
    }
    return sortedBy(query, [&](int left, int right) { return keys[left] < keys[right]; }, job);
}

std::vector<int> sortedEntries(const ClipQuery& query, const Job& job)
{
    const TaskInfo& task = infoOf(query.dataset->task);
    if (query.key == ClipKey::Name && task.reads()) {
        return sortedBy(query, std::less(), job);
    }
    if (query.key == ClipKey::Length && task.reads()) {
        return sortedByTexts(query, [](const Texts& texts) { return characterCount(texts); }, job);
    }
    if (query.key == ClipKey::Class && task.writes()) {
        const auto beginning = [](const Texts& texts) { return toQString(texts.target.substr(0, 48)).toCaseFolded(); };
        return sortedByTexts(query, beginning, job);
    }
    const std::vector<Entry>& entries = query.dataset->entries;
    const auto before = task.segments ? imageComesBefore : comesBefore;
    return sortedBy(query, [&](int left, int right) { return before(entries[left], entries[right], query.key); }, job);
}

/// A text's file and split are left out, or "train" would find every line of train.en.
QString searchedIn(const Dataset& dataset, std::int64_t row)
{
    const Entry& entry = dataset.entries[row];
    const Texts texts = dataset.textsOf(row);
    const std::string facts =
        infoOf(dataset.task).reads() ? texts.input : entry.id + ' ' + entry.splitName + ' ' + entry.group;
    const QString all = toQString(facts + ' ' + texts.target + ' ') + classNameOf(dataset, entry);
    return all.normalized(QString::NormalizationForm_C);
}

bool accepts(const ClipQuery& query, std::int64_t row)
{
    const Dataset& dataset = *query.dataset;
    const Entry& entry = dataset.entries[row];
    if ((query.filter && !query.filter(dataset, entry)) || (query.notExcluded && !query.notExcluded(dataset, entry))) {
        return false;
    }
    if (query.words.isEmpty()) {
        return true;
    }
    const QString searched = searchedIn(dataset, row);
    return std::ranges::all_of(query.words,
                               [&](const QString& word) { return searched.contains(word, Qt::CaseInsensitive); });
}

std::vector<int> rowsInSameData(const ClipOrder& before, const ClipOrder& now)
{
    std::vector<int> rowOfEntry(now.query.dataset->entries.size(), -1);
    for (int row = 0; row < std::ssize(now.shown); ++row) {
        rowOfEntry[now.shown[row]] = row;
    }
    std::vector<int> rows(before.shown.size());
    std::ranges::transform(before.shown, rows.begin(), [&](int entry) { return rowOfEntry[entry]; });
    return rows;
}

std::vector<int> rowsInOtherData(const ClipOrder& before, const ClipOrder& now)
{
    const Dataset& old = *before.query.dataset;
    const Dataset& fresh = *now.query.dataset;
    std::unordered_map<std::string_view, int> rowOfId(now.shown.size());
    for (int row = 0; row < std::ssize(now.shown); ++row) {
        rowOfId.emplace(fresh.entries[now.shown[row]].id, row);
    }
    const auto hasMoved = [&](const Entry& was, const Entry& is) {
        return (now.query.key == ClipKey::Class && classNameOf(old, was) != classNameOf(fresh, is)) ||
               (now.query.key == ClipKey::Split && was.split != is.split);
    };
    std::vector<int> rows(before.shown.size());
    std::ranges::transform(before.shown, rows.begin(), [&](int entry) {
        const auto found = rowOfId.find(old.entries[entry].id);
        const bool stays =
            found != rowOfId.end() && !hasMoved(old.entries[entry], fresh.entries[now.shown[found->second]]);
        return stays ? found->second : -1;
    });
    return rows;
}

} // namespace

ClipOrder orderClips(const ClipQuery& query, const ClipOrder& before, const Job& job)
{
    const bool sameData = query.dataset == before.query.dataset;
    const bool sameSort = sameData && query.key == before.query.key && query.descending == before.query.descending;
    ClipOrder order{.query = query,
                    .sorted =
                        sameSort ? before.sorted : std::make_shared<const std::vector<int>>(sortedEntries(query, job))};
    for (const int entry : *order.sorted) {
        job.throwIfStopped();
        if (accepts(query, entry)) {
            order.shown.push_back(entry);
        }
    }
    if (!before.shown.empty()) {
        order.rowsNow = sameData ? rowsInSameData(before, order) : rowsInOtherData(before, order);
    }
    return order;
}

std::string_view fileNameOf(const Entry& entry)
{
    return std::string_view(entry.id).substr(entry.id.rfind('/') + 1);
}

QString clipNameOf(const Entry& entry)
{
    if (entry.portion != Portion::Window) {
        return toQString(fileNameOf(entry));
    }
    const std::string_view file = entry.file();
    return QObject::tr("%1 at %2 s")
        .arg(toQString(file.substr(file.rfind('/') + 1)),
             QString::number(std::round(originOf(entry) * 1000) / 1000, 'g', 9));
}

QString sizeText(ImageSize size)
{
    return QString("%1×%2").arg(size.width).arg(size.height);
}

QString inputTitle(TaskKind task)
{
    if (!infoOf(task).reads()) {
        return QObject::tr("File");
    }
    return infoOf(task).classifies ? QObject::tr("Text") : QObject::tr("Input");
}

QString targetTitle(TaskKind task)
{
    if (infoOf(task).classifies) {
        return QObject::tr("Label");
    }
    if (infoOf(task).segments) {
        return QObject::tr("Mask");
    }
    return infoOf(task).hears ? QObject::tr("Transcript") : QObject::tr("Target");
}

QString classNameOf(const Dataset& dataset, const Entry& entry)
{
    QString names = entry.label < 0 ? QString() : toQString(dataset.classes.at(entry.label));
    for (const int label : entry.otherLabels) {
        names += (dataset.images ? ", " : " + ") + toQString(dataset.classes.at(label));
    }
    return names;
}

} // namespace headroom
