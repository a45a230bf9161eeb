#include "runs/EventReader.h"

#include "runs/EventLine.h"

#include <fstream>
#include <string>

namespace headroom {

EventReader::EventReader(std::filesystem::path file)
    : m_file(std::move(file))
{
}

std::vector<RunEvent> EventReader::readNew()
{
    std::vector<RunEvent> events;
    readNew([&events](const RunEvent& event) { events.push_back(event); });
    return events;
}

void EventReader::readNew(const std::function<void(const RunEvent&)>& take)
{
    std::ifstream stream(m_file, std::ios::binary);
    stream.seekg(m_offset);
    // A line that the end of the file cuts short sets eof.
    for (std::string line; std::getline(stream, line) && !stream.eof();) {
        m_offset += std::ssize(line) + 1;
        if (const std::optional<RunEvent> event = readEventLine(line)) {
            take(*event);
        }
    }
}

} // namespace headroom
