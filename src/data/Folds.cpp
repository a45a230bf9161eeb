#include "data/Folds.h"

#include "data/Holdout.h"
#include "data/Names.h"

#include <algorithm>
#include <set>

namespace headroom {
namespace {

std::string keyOf(const std::string& fold)
{
    const std::string folded = caseless(fold);
    const std::optional<double> number = numberIn(folded);
    return number ? fmt::format("{}", *number) : folded;
}

} // namespace

Folds::Folds(const Dataset& dataset, Rows rows)
    : m_dataset(dataset)
    , m_rows(std::move(rows))
{
    std::vector<std::string> folds(m_rows.size());
    std::ranges::transform(m_rows, folds.begin(), [&](std::size_t row) { return dataset.entries[row].fold; });
    const auto isNumber = [](const std::string& fold) { return numberIn(caseless(fold)).has_value(); };
    m_numbered = std::ranges::count_if(folds, isNumber) * 2 > std::ssize(folds);

    std::set<std::string> seen;
    for (const std::string& name : distinctNames(folds)) {
        if (seen.insert(keyOf(name)).second) {
            m_names.push_back(name);
        }
    }
    if (m_numbered) {
        std::ranges::stable_sort(m_names, {}, [](const std::string& fold) { return numberIn(caseless(fold)); });
    }
}

std::vector<std::string> Folds::usable() const
{
    std::vector<std::string> names = m_names;
    std::erase_if(names, [this](const std::string& fold) { return isOdd(fold); });
    return names;
}

std::string Folds::last() const
{
    return usable().size() < 2 ? std::string() : m_names.back();
}

std::vector<std::string> Folds::named(const std::vector<std::string>& wanted) const
{
    std::vector<std::string> folds;
    for (const std::string& fold : wanted) {
        if (m_dataset.roles.fold.empty() && m_names.empty()) {
            throw badInput("eval_fold is {}, but the data has no folds. Set fold_column to one of {}.", fold,
                           listOfNames(m_dataset.columns));
        }
        const auto found = std::ranges::find(m_names, keyOf(fold), keyOf);
        if (found == m_names.end()) {
            throw badInput("eval_fold names {}, but the folds{} are {}.", fold,
                           m_dataset.roles.fold.empty() ? "" : " in the column " + m_dataset.roles.fold,
                           listOfNames(m_names));
        }
        folds.push_back(*found);
    }
    return folds;
}

Rows Folds::rowsIn(const std::vector<std::string>& folds) const
{
    std::set<std::string> keys;
    std::ranges::transform(folds, std::inserter(keys, keys.end()), keyOf);
    Rows rows;
    std::ranges::copy_if(m_rows, std::back_inserter(rows),
                         [&](std::size_t row) { return keys.contains(keyOf(m_dataset.entries[row].fold)); });
    return rows;
}

std::vector<Problem> Folds::problems() const
{
    std::vector<Problem> problems;
    for (const std::size_t row : m_rows) {
        const Entry& entry = m_dataset.entries[row];
        if (entry.split == Split::Train && isOdd(entry.fold)) {
            problems.push_back({.kind = "no_fold",
                                .item = entry.id,
                                .message = fmt::format("{} has \"{}\" in the column {}, which is not a fold, so it is "
                                                       "trained on.",
                                                       entry.id, entry.fold, m_dataset.roles.fold)});
        }
    }
    return problems;
}

bool Folds::isOdd(const std::string& fold) const
{
    return fold.empty() || (m_numbered && !numberIn(caseless(fold)));
}

void drawFolds(Dataset& dataset, Rows pool, std::span<const Rows> identical, std::int64_t count, std::uint64_t seed)
{
    dataset.roles.fold.clear();
    for (Entry& entry : dataset.entries) {
        entry.fold.clear();
    }
    // Each fold is a holdout of what the earlier ones left.
    for (std::int64_t fold = 1; fold <= count; ++fold) {
        const double share = 1 / static_cast<double>(count - fold + 1);
        const Rows dealt =
            fold == count ? pool
                          : chooseHoldout(dataset.entries, pool, identical, share, Random(seed, Stream::Split, {fold}));
        if (dealt.empty()) {
            throw badInput("The data has too few {}s, or too few groups, for {} folds. Set folds lower, or "
                           "group_column to none.",
                           infoOf(dataset.task).noun, count);
        }
        for (const std::size_t row : dealt) {
            dataset.entries[row].fold = std::to_string(fold);
        }
        std::erase_if(pool, [&](std::size_t row) { return !dataset.entries[row].fold.empty(); });
    }
}

} // namespace headroom
