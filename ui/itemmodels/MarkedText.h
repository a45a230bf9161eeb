#pragma once

#include <QStringList>

#include <vector>

namespace headroom {

/// Plain text, and the stretches of it that differ from another.
struct MarkedText {
    struct Mark {
        int start = 0; ///< in UTF-16 units
        int length = 0;

        bool operator==(const Mark&) const = default;
    };

    QString text;
    std::vector<Mark> marks; ///< in order, with neighbours joined

    QStringList markedParts() const;
    bool operator==(const MarkedText&) const = default;
};

/// Marks the words that the output lacks in the reference, and those that it has wrong or adds in the output. A script
/// that puts no space between words goes by characters. If `normalized`, case and punctuation are no difference.
void markDifferences(MarkedText& reference, MarkedText& output, bool normalized);

} // namespace headroom
