#include "ui/itemmodels/MarkedText.h"

#include "text/Alignment.h"
#include "text/Transcript.h"
#include "text/Unicode.h"

#include <QRegularExpression>

#include <algorithm>

namespace headroom {
namespace {

/// A text's words as they are compared. "Well-known" may come to two, and a dash to none.
struct Words {
    std::string joined;
    std::vector<MarkedText::Mark> places; ///< of what each was written as
};

Words wordsOf(const QString& text, bool normalized)
{
    static const QRegularExpression word(
        QString(R"((?=[%1])\X|[^\s%1]+)").arg(R"(\p{Han}\p{Hira}\p{Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar})"),
        QRegularExpression::UseUnicodePropertiesOption);
    Words words;
    for (const QRegularExpressionMatch& match : word.globalMatch(text)) {
        const std::string written = match.captured().toStdString();
        const std::string compared = normalized ? normalizedTranscript(written) : written;
        for (const std::string_view part : unicode::split(compared)) {
            words.joined.append(part).push_back(' ');
            words.places.push_back(
                {.start = static_cast<int>(match.capturedStart()), .length = static_cast<int>(match.capturedLength())});
        }
    }
    return words;
}

void addMark(MarkedText& marked, MarkedText::Mark mark)
{
    if (!marked.marks.empty()) {
        MarkedText::Mark& last = marked.marks.back();
        const int end = last.start + last.length;
        if (QStringView(marked.text).sliced(end, std::max(mark.start - end, 0)).trimmed().isEmpty()) {
            last.length = mark.start + mark.length - last.start;
            return;
        }
    }
    marked.marks.push_back(mark);
}

} // namespace

QStringList MarkedText::markedParts() const
{
    QStringList parts;
    for (const Mark& mark : marks) {
        parts.append(text.sliced(mark.start, mark.length));
    }
    return parts;
}

void markDifferences(MarkedText& reference, MarkedText& output, bool normalized)
{
    const Words expected = wordsOf(reference.text, normalized);
    const Words written = wordsOf(output.text, normalized);
    std::size_t nextExpected = 0;
    std::size_t nextWritten = 0;
    for (const AlignedWord& word : alignWords(expected.joined, written.joined)) {
        if (word.edit == WordEdit::Deleted || word.edit == WordEdit::Substituted) {
            addMark(reference, expected.places.at(nextExpected));
        }
        if (word.edit == WordEdit::Inserted || word.edit == WordEdit::Substituted) {
            addMark(output, written.places.at(nextWritten));
        }
        nextExpected += word.edit == WordEdit::Inserted ? 0 : 1;
        nextWritten += word.edit == WordEdit::Deleted ? 0 : 1;
    }
}

} // namespace headroom
