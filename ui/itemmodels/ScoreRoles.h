#pragma once

#include <Qt>

namespace headroom {

// What a cell of a ScoreTable may give beside its text.

/// A word after the text, in the accent.
inline constexpr int BadgeRole = Qt::UserRole;
/// From 0 to 1: the length of a bar before the text, or the depth of a matrix cell's colour.
inline constexpr int ShareRole = Qt::UserRole + 1;
/// True for a row that sums up those above it.
inline constexpr int TotalRole = Qt::UserRole + 2;
/// A number to sort by; nothing for a cell that has none.
inline constexpr int FigureRole = Qt::UserRole + 3;

} // namespace headroom
