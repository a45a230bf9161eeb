#include "core/Owners.h"

#include "core/Units.h"
#include "core/WholeNumbers.h"

#include <fmt/format.h>

#include <numeric>

namespace headroom {

std::string_view nameOf(Owner owner)
{
    constexpr auto Names = std::to_array<std::string_view>(
        {"runtime", "weights", "optimizer", "gradients", "activations", "data", "evaluation", "cached"});
    return Names.at(static_cast<std::size_t>(owner));
}

std::int64_t OwnerBytes::total() const
{
    return std::reduce(m_bytes.begin(), m_bytes.end());
}

Json toJson(const OwnerBytes& owners)
{
    Json json = Json::object();
    for (const Owner owner : AllOwners) {
        json[nameOf(owner)] = owners[owner];
    }
    return json;
}

OwnerBytes ownerBytesFromJson(const Json& json)
{
    OwnerBytes owners;
    for (const Owner owner : AllOwners) {
        owners[owner] = wholeOr(json, nameOf(owner), 0);
    }
    return owners;
}

Json toJson(const MemoryHolder& holder)
{
    return {{"name", holder.name}, {"pid", holder.pid}, {"bytes", holder.bytes}};
}

MemoryHolder memoryHolderFromJson(const Json& json)
{
    return {.name = memberOr<std::string>(json, "name", ""),
            .pid = wholeOr(json, "pid", 0),
            .bytes = wholeOr(json, "bytes", 0)};
}

std::string describeHolder(const MemoryHolder& holder, std::int64_t totalBytes)
{
    const std::string total = formatBytes(totalBytes);
    std::string held = formatBytes(holder.bytes);
    if (const std::string unit = total.substr(total.find(' ')); held.ends_with(unit)) {
        held.resize(held.size() - unit.size());
    }
    return fmt::format("{}, pid {}, holds {} of {}", holder.name, holder.pid, held, total);
}

} // namespace headroom
