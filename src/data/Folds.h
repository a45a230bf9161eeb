#pragma once

#include "data/Dataset.h"
#include "data/Duplicates.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// The folds of some of a data set's rows. 5, 05 and 5.0 are one fold.
class Folds {
public:
    /// The data set must outlive this.
    Folds(const Dataset& dataset, Rows rows);

    /// In order, without those that problems() would report.
    std::vector<std::string> usable() const;
    /// The fold to hold out when none is named: the last of two or more. Empty if there are fewer.
    std::string last() const;

    /// As the data spells them. Throws BadInput if one of `wanted` is not a fold.
    std::vector<std::string> named(const std::vector<std::string>& wanted) const;

    Rows rowsIn(const std::vector<std::string>& folds) const;

    /// The rows with no fold, or with a word where the rest have numbers.
    std::vector<Problem> problems() const;

private:
    bool isOdd(const std::string& fold) const;

    const Dataset& m_dataset;
    Rows m_rows;
    std::vector<std::string> m_names; ///< in natural order, or by value if they are numbers
    bool m_numbered = false;
};

/// Deals the `pool` rows into the folds 1 to `count`, each with its share of every class. A group, or a set of
/// `identical` files, stays whole. Throws BadInput if a fold would be empty.
void drawFolds(Dataset& dataset, Rows pool, std::span<const Rows> identical, std::int64_t count, std::uint64_t seed);

} // namespace headroom
