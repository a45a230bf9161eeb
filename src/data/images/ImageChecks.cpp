#include "data/images/ImageChecks.h"

#include "data/Parallel.h"
#include "data/images/ImageData.h"

namespace headroom {

std::vector<Problem> checkImages(const Dataset& dataset, const Job& job)
{
    std::vector<std::string> errors(dataset.images ? dataset.entries.size() : 0);
    forEachInParallel(errors.size(), "Checking images", job, [&](std::size_t row) {
        try {
            if (!dataset.entries[row].estimated) {
                imageOf(dataset, static_cast<std::int64_t>(row));
            }
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::BadInput) {
                throw;
            }
            errors[row] = error.what();
        }
    });
    std::vector<Problem> problems;
    for (std::size_t row = 0; row < errors.size(); ++row) {
        if (const std::string& id = dataset.entries[row].id; !errors[row].empty()) {
            problems.push_back({.kind = "unreadable", .item = id, .message = errors[row], .clips = {id}});
        }
    }
    return problems;
}

} // namespace headroom
