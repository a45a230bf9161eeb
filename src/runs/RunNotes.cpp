#include "runs/RunNotes.h"

#include "core/Error.h"
#include "core/Json.h"
#include "formats/AtomicWrite.h"
#include "runs/RunFolder.h"

namespace fs = std::filesystem;

namespace headroom {

RunNotes readRunNotes(const fs::path& run)
{
    if (std::error_code absent; !fs::exists(run / NotesFile, absent)) {
        return {};
    }
    try {
        const Json json = readJsonFile(run / NotesFile);
        return {.name = memberOr<std::string>(json, "name", ""), .note = memberOr<std::string>(json, "note", "")};
    } catch (const Error&) {
        return {};
    } catch (const Json::exception&) {
        return {};
    }
}

void writeRunNotes(const fs::path& run, const RunNotes& notes)
{
    const Json json = {{"name", notes.name}, {"note", notes.note}};
    writeFileAtomically(RunFolder(run).path() / NotesFile, toText(json, 2) + '\n');
}

std::string nameOfRun(const fs::path& run, const RunNotes& notes)
{
    return notes.name.empty() ? run.filename().string() : notes.name;
}

} // namespace headroom
