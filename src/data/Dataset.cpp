#include "data/Dataset.h"

#include <algorithm>

namespace headroom {

std::string_view Entry::file() const
{
    return std::string_view(id).substr(0, portion == Portion::File ? id.size() : id.rfind('#'));
}

std::vector<int> Entry::labels() const
{
    std::vector<int> all;
    if (label >= 0) {
        all.push_back(label);
        all.insert(all.end(), otherLabels.begin(), otherLabels.end());
    }
    return all;
}

std::vector<std::int64_t> Dataset::rowsOf(Split split) const
{
    std::vector<std::int64_t> rows;
    for (std::int64_t row = 0; row < std::ssize(entries); ++row) {
        if (entries[row].split == split) {
            rows.push_back(row);
        }
    }
    return rows;
}

std::vector<std::int64_t> Dataset::classCounts(Split split) const
{
    std::vector<std::int64_t> counts(classes.size());
    for (const Entry& entry : entries) {
        if (entry.split == split && entry.label >= 0 && entry.label < std::ssize(counts)) {
            ++counts[entry.label];
            for (const int label : entry.otherLabels) {
                ++counts.at(label);
            }
        }
    }
    return counts;
}

double Dataset::audioSeconds() const
{
    double seconds = 0;
    for (const Entry& entry : entries) {
        seconds += entry.audio.seconds();
    }
    return seconds;
}

std::int64_t Dataset::problemCount(std::string_view kind) const
{
    return std::ranges::count(problems, kind, &Problem::kind);
}

Texts Dataset::textsOf(std::int64_t row) const
{
    const std::int64_t place = entries.at(row).textPlace;
    return place < 0 ? Texts{} : texts->at(place);
}

Example Dataset::read(std::int64_t row, const DecodeRequest& request) const
{
    const Entry& entry = entries.at(row);
    Example example{.row = row};
    if (entry.label >= 0) {
        example.target = ClassLabel{entry.label};
    }
    try {
        example.input = reader->read(entry, request);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        example.input = Unreadable{error.what()};
    }
    return example;
}

} // namespace headroom
