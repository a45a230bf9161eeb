#pragma once

#include "core/Options.h"
#include "data/Listing.h"

#include <string>
#include <vector>

namespace headroom {

/// What a listing's columns are for.
struct TextRoles {
    TaskKind task = TaskKind::TextClassification;
    std::vector<std::string> inputs; ///< joined by a space, they make the input; none for sound
    std::string label;               ///< the class or the target; empty if there is none
    std::vector<Problem> problems;   ///< what was guessed, and an Error if the input is unclear
};

/// For a listing of texts. Options come first, then the layout's guesses, the columns' names, and their values. Where
/// the input is unclear, the wordiest column stands in for it. Throws BadInput if an option names no column.
TextRoles textRolesOf(const Listing& listing, const Options& options);

/// Whether, with no `task` given, these columns should be taken for a list of sound files and not for texts.
bool isAboutSounds(const Listing& listing, const Options& options);

/// Whether `label`, `classes` or `multi_label` shows that the user wants a classifier.
bool asksForClasses(const Options& options);

/// Joins the items of list cells by a space, but those of `classColumn` as labels are joined.
void flattenLists(Listing& listing, const std::string& classColumn);

} // namespace headroom
