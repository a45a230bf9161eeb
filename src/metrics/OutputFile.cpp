#include "metrics/OutputFile.h"

#include "core/Json.h"

namespace headroom {
namespace {

void appendLine(File& file, const Json& json)
{
    const std::string line = toText(json) + '\n';
    file.append(std::as_bytes(std::span(line)));
}

} // namespace

OutputWriter::OutputWriter(const std::filesystem::path& file, bool normalized)
    : m_file(file, File::Mode::Replace)
{
    appendLine(m_file, {{"outputs", OutputFileVersion}, {"normalized", normalized}});
}

void OutputWriter::add(const WrittenOutput& output)
{
    appendLine(m_file, {{"row", output.row},
                        {"id", output.id},
                        {"input", output.input},
                        {"reference", output.reference},
                        {"output", output.output},
                        {"hit_limit", output.hitLimit}});
}

void OutputWriter::finish()
{
    m_file.sync();
}

} // namespace headroom
