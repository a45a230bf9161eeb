#include "formats/Checksums.h"

#include "core/Json.h"
#include "core/WholeNumbers.h"
#include "formats/AtomicWrite.h"
#include "formats/Xxh64.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool leadsInside(const fs::path& name)
{
    return name.is_relative() && name.has_filename() && std::ranges::count(name, fs::path("..")) == 0;
}

bool isAbsent(const fs::path& file)
{
    std::error_code unknown;
    return fs::status(file, unknown).type() == fs::file_type::not_found;
}

} // namespace

void Checksums::write(const fs::path& file, const fs::path& folder, const std::vector<std::string>& names)
{
    Json sums = Json::array();
    for (const std::string& name : names) {
        const File written(folder / name, File::Mode::Read);
        sums.push_back({{"file", name}, {"bytes", written.size()}, {"xxh64", xxh64Of(written)}});
    }
    writeFileAtomically(file, toText(sums, 2) + '\n');
}

Checksums::Checksums(const fs::path& file)
{
    if (isAbsent(file)) {
        return;
    }
    const File readable(file, File::Mode::Read); // or else it throws: being kept out is no damage
    try {
        for (const Json& sum : readJsonFile(file)) {
            m_sums.push_back({.name = sum.at("file").get<std::string>(),
                              .bytes = wholeNumber(sum.at("bytes")),
                              .hash = sum.at("xxh64").get<std::string>()});
        }
    } catch (const Error&) {
        m_sums.clear();
    } catch (const Json::exception&) {
        m_sums.clear();
    }
    if (m_sums.empty() || !std::ranges::all_of(m_sums, leadsInside, &Sum::name)) {
        m_garbled = fmt::format("{} does not hold a list of checksums.", file.filename().string());
    }
}

std::optional<std::string> Checksums::findMismatch(const fs::path& folder, const Job& job,
                                                   const Filter& isChecked) const
{
    if (m_garbled) {
        return m_garbled;
    }
    for (const auto& [name, bytes, hash] : m_sums) {
        if (isChecked && !isChecked(name)) {
            continue;
        }
        if (isAbsent(folder / name)) {
            return fmt::format("{} is missing.", name.string());
        }
        const File file(folder / name, File::Mode::Read);
        if (file.size() != bytes) {
            return fmt::format("{} has {} bytes, and was written with {}.", name.string(), file.size(), bytes);
        }
        if (xxh64Of(file, job) != hash) {
            return fmt::format("{} does not match its checksum.", name.string());
        }
    }
    return std::nullopt;
}

} // namespace headroom
