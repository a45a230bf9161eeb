#include "data/Splitter.h"

#include "core/Units.h"
#include "data/Folds.h"
#include "data/Holdout.h"
#include "data/Names.h"
#include "data/SplitNames.h"

#include <algorithm>
#include <map>

namespace headroom {
namespace {

class Splitter {
public:
    Splitter(Dataset& dataset, const Options& options, std::span<const Rows> identical)
        : m_dataset(dataset)
        , m_options(options)
        , m_identical(identical)
    {
        for (Entry& entry : dataset.entries) {
            m_own.push_back(entry.splitName);
            // A test split that is not used keeps its name; "train" and "validation" would mislead.
            const bool keeps = !entry.splitName.empty() && entry.splitName != TrainName &&
                               entry.splitName != ValidationName && entry.splitName != EvalDataSplit;
            entry.split = Split::Unused;
            entry.splitName = keeps ? entry.splitName : std::string(UnusedName);
        }
        m_names = distinctNames(m_own);
        m_hasEvalData = std::erase(m_names, EvalDataSplit) > 0;
    }

    void forTraining()
    {
        const Rows pool = trainingPool();
        assign(pool, Split::Train, TrainName);
        const std::optional<std::int64_t> folds = m_options.optionalInteger("folds");
        if (folds) {
            drawFolds(m_dataset, pool, m_identical, *folds, seed());
        }
        const std::optional<double> fraction = m_options.optionalNumber("eval_fraction");
        if (fraction == 0.0) {
            m_dataset.splitMethod = "no validation";
        } else if (!holdOutWhatIsNamed(pool)) {
            const bool heldOut = !fraction && ((!folds && holdOutOwnSplit()) || holdOutLastFold(pool));
            if (!heldOut) {
                holdOutFraction(pool, fraction.value_or(DefaultHoldout));
            }
        }
        reportIdleSplits();
        reportIdleSources();
        limit(Split::Train, "max_train_samples");
        limit(Split::Validation, "max_eval_samples");
    }

    void forEvaluation()
    {
        // Identical files are not looked for here, so the folds could differ from those that a run drew.
        if (m_options.isSet("folds")) {
            throw badInput(
                "folds are drawn only for training. A run's summary has its scores on the fold that it held out.");
        }
        const Rows all = rowsWhere([](const std::string& /*split*/) { return true; });
        if (!holdOutWhatIsNamed(all) && !holdOutOwnSplit()) {
            assign(all, Split::Validation, ValidationName);
            m_dataset.splitMethod = "all of the data";
        }
        limit(Split::Validation, "max_eval_samples");
    }

private:
    template <typename Test>
    Rows rowsWhere(const Test& test) const
    {
        Rows rows;
        for (std::size_t row = 0; row < m_own.size(); ++row) {
            if (test(m_own[row])) {
                rows.push_back(row);
            }
        }
        return rows;
    }

    Rows rowsNamed(std::string_view name) const
    {
        return rowsWhere([&](const std::string& split) { return split == name; });
    }

    bool has(std::string_view name) const { return std::ranges::find(m_names, name) != m_names.end(); }

    /// Empty if the option is not set.
    std::string splitNamedBy(std::string_view option) const
    {
        std::string name = splitNameOf(m_options.text(option));
        if (!name.empty() && !has(name)) {
            throw badInput("{} is \"{}\", but the data has {}.", option, m_options.text(option),
                           m_names.empty() ? "no splits" : "only " + listOfNames(m_names));
        }
        return name;
    }

    void assign(const Rows& rows, Split split, std::string_view name)
    {
        for (const std::size_t row : rows) {
            m_dataset.entries[row].split = split;
            m_dataset.entries[row].splitName = name;
        }
    }

    Rows trainingPool()
    {
        if (const std::string named = splitNamedBy("train_split"); !named.empty()) {
            return rowsNamed(named);
        }
        if (has(TrainName)) {
            return rowsWhere([](const std::string& split) { return split.empty() || split == TrainName; });
        }
        if (m_names.size() > 1) {
            m_dataset.problems.push_back(
                {.kind = "no_train_split",
                 .message = fmt::format("The splits are {}, and none is called train. Name the one to learn from with "
                                        "train_split, and the one to validate on with eval_split.",
                                        listOfNames(m_names))});
        }
        // Data that is all one split, whatever its name, is simply the data.
        const bool single = m_names.size() == 1 && rowsNamed("").empty();
        return rowsWhere(
            [&](const std::string& split) { return split != EvalDataSplit && (single || !isSplitName(split)); });
    }

    bool holdOutWhatIsNamed(const Rows& pool)
    {
        if (m_hasEvalData) {
            assign(rowsNamed(EvalDataSplit), Split::Validation, ValidationName);
            m_dataset.splitMethod = "separate validation data";
        } else if (const std::string split = splitNamedBy("eval_split"); !split.empty()) {
            holdOutSplit(split);
        } else if (const std::vector<std::string> wanted = m_options.list("eval_fold"); !wanted.empty()) {
            const Folds folds(m_dataset, pool);
            holdOutFolds(folds, folds.named(wanted));
        }
        return !m_dataset.splitMethod.empty();
    }

    bool holdOutOwnSplit()
    {
        for (const std::string_view name : {ValidationName, TestName}) {
            const Rows rows = rowsNamed(name);
            if (!rows.empty() && m_dataset.entries[rows.front()].split == Split::Unused &&
                name != splitNameOf(m_options.text("train_split"))) {
                holdOutSplit(name);
                return true;
            }
        }
        return false;
    }

    void holdOutSplit(std::string_view name)
    {
        assign(rowsNamed(name), Split::Validation, name == TrainName ? ValidationName : name);
        m_dataset.splitMethod = fmt::format("the data's {} split", name);
    }

    bool holdOutLastFold(const Rows& pool)
    {
        const Folds folds(m_dataset, pool);
        const std::string last = folds.last();
        if (!last.empty()) {
            holdOutFolds(folds, {last});
        }
        return !last.empty();
    }

    void holdOutFolds(const Folds& folds, const std::vector<std::string>& held)
    {
        assign(folds.rowsIn(held), Split::Validation, ValidationName);
        m_dataset.roles.evalFolds = held;
        m_dataset.splitMethod = "by fold";
        std::ranges::move(folds.problems(), std::back_inserter(m_dataset.problems));
    }

    void holdOutFraction(const Rows& pool, double fraction)
    {
        const Rows held = chooseHoldout(m_dataset.entries, pool, m_identical, fraction, Random(seed(), Stream::Split));
        assign(held, Split::Validation, ValidationName);
        m_dataset.splitMethod = fmt::format("{:.3g}% held out", fraction * 100);
        if (held.empty() && !pool.empty()) {
            m_dataset.splitMethod = "no validation";
            m_dataset.problems.push_back(
                {.kind = "no_validation",
                 .message =
                     fmt::format("Nothing can be held out for validation: {0} is a single {1} or a single group, "
                                 "or a set of identical {1}s. Add more, or set group_column to none.",
                                 m_dataset.classes.empty() ? "the data" : "every class", noun())});
        }
    }

    /// A mistyped `trian` is a split of its own. Whoever names train_split has seen the others.
    void reportIdleSplits()
    {
        for (const std::string& name : m_names) {
            const Rows rows = isSplitName(name) || m_options.isSet("train_split") ? Rows() : rowsNamed(name);
            if (!rows.empty() && m_dataset.entries[rows.front()].split == Split::Unused) {
                m_dataset.problems.push_back(
                    {.kind = "unused_split",
                     .item = name,
                     .message = fmt::format("The split {}, of {}, is neither trained nor validated on.", name,
                                            countOf(std::ssize(rows), noun())),
                     .severity = Severity::Info});
            }
        }
    }

    void reportIdleSources()
    {
        std::map<int, bool> trains;
        for (const Entry& entry : m_dataset.entries) {
            trains[entry.source] |= entry.split == Split::Train;
        }
        const std::vector<std::string>& titles = m_dataset.sourceTitles;
        for (const auto& [source, trained] : trains) {
            if (!trained && titles.size() > 1 && source < std::ssize(titles)) {
                m_dataset.problems.push_back(
                    {.kind = "unused_source",
                     .item = titles[source],
                     .message = fmt::format("No {} of {} is trained on. To learn from one of its splits, name that "
                                            "as the source's own train_split.",
                                            noun(), titles[source])});
            }
        }
    }

    void limit(Split split, std::string_view option)
    {
        const std::int64_t most = m_options.optionalInteger(option).value_or(0);
        const std::vector<std::int64_t> rows = m_dataset.rowsOf(split);
        if (most <= 0 || std::ssize(rows) <= most) {
            return;
        }
        const Rows all(rows.begin(), rows.end());
        const Rows kept = sampleAcrossClasses(rarestLabels(m_dataset.entries), all, static_cast<std::size_t>(most),
                                              Random(seed(), Stream::Subset, {static_cast<std::int64_t>(split)}));
        Rows rest;
        std::ranges::set_difference(all, kept, std::back_inserter(rest));
        assign(rest, Split::Unused, UnusedName);
    }

    std::string_view noun() const { return infoOf(m_dataset.task).noun; }
    std::uint64_t seed() const { return static_cast<std::uint64_t>(m_options.integer("seed")); }

    Dataset& m_dataset;
    const Options& m_options;
    std::span<const Rows> m_identical;
    std::vector<std::string> m_own;   ///< each entry's split in the data; empty for none
    std::vector<std::string> m_names; ///< those, each once
    bool m_hasEvalData = false;
};

} // namespace

void splitDataset(Dataset& dataset, const Options& options, DataUse use, std::span<const Rows> identical)
{
    Splitter splitter(dataset, options, identical);
    if (use == DataUse::Training) {
        splitter.forTraining();
    } else {
        splitter.forEvaluation();
    }
}

} // namespace headroom
