#include "data/DataPresence.h"

#include "core/DataSources.h"
#include "data/Batches.h"
#include "data/Location.h"

#include <array>
#include <map>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The ids of an entry's input and mask; empty for one that is no file of its own.
std::array<std::string_view, 2> filesOf(const Entry& entry)
{
    if (entry.split == Split::Unused) {
        return {};
    }
    return {entry.file(), entry.portion == Portion::File ? std::string_view(entry.mask) : std::string_view()};
}

std::string_view placeOf(const Entry& entry, std::string_view file)
{
    return entry.portion == Portion::File ? file.substr(0, file.rfind('/') + 1) : file;
}

bool isThere(const Dataset& dataset, std::string_view file)
{
    const std::string location = locationOf(dataset.root, file);
    std::error_code unreachable;
    return isRemote(location) || fs::exists(location, unreachable);
}

/// Starts at `row`, since a file's neighbours in the index are most often those in its folder.
bool holdsAny(const Dataset& dataset, std::string_view place, std::int64_t row)
{
    const std::int64_t rows = std::ssize(dataset.entries);
    for (std::int64_t ahead = 0; ahead < rows; ++ahead) {
        const Entry& entry = dataset.entries[(row + ahead) % rows];
        for (const std::string_view file : filesOf(entry)) {
            if (!file.empty() && placeOf(entry, file) == place && isThere(dataset, file)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

DataPresence::DataPresence(const Dataset& dataset)
    : m_dataset(dataset)
{
    if (infoOf(dataset.task).reads()) {
        return;
    }
    std::map<std::string_view, bool> places;
    for (const Entry& entry : dataset.entries) {
        for (const std::string_view file : filesOf(entry)) {
            if (!file.empty()) {
                bool& found = places[placeOf(entry, file)];
                found = found || isThere(dataset, file);
            }
        }
    }
    for (const auto& [place, found] : places) {
        if (!found) {
            m_emptyAtFirst.emplace(place);
        }
    }
}

void DataPresence::require(std::int64_t row) const
{
    if (infoOf(m_dataset.task).reads()) {
        return; // texts are read from the index's own copy
    }
    const Entry& entry = m_dataset.entries[row];
    for (const std::string_view file : filesOf(entry)) {
        const std::string_view place = placeOf(entry, file);
        if (!file.empty() && !m_emptyAtFirst.contains(place) && !holdsAny(m_dataset, place, row)) {
            const std::string path = fs::path(locationOf(m_dataset.root, file)).lexically_normal();
            throw DataOutOfReach(path + (place == file ? " has gone." : " and the files beside it have gone."));
        }
    }
}

} // namespace headroom
