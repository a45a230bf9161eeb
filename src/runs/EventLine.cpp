#include "runs/EventLine.h"

#include "core/Error.h"
#include "core/WholeNumbers.h"

#include <charconv>

namespace headroom {
namespace {

/// Takes what is expected off the front of a line. Each call returns whether it was there.
class Scanner {
public:
    explicit Scanner(std::string_view line)
        : m_rest(line)
    {
    }

    bool skip(std::string_view text)
    {
        const bool found = m_rest.starts_with(text);
        m_rest.remove_prefix(found ? text.size() : 0);
        return found;
    }

    template <typename Value>
    bool member(std::string_view name, Value& value, std::string_view opening = ",\"")
    {
        return skip(opening) && skip(name) && skip("\":") && read(value);
    }

    bool closes() const { return m_rest == "}"; }

private:
    template <typename Number>
    bool read(Number& number)
    {
        const auto [stop, error] = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), number);
        m_rest.remove_prefix(static_cast<std::size_t>(stop - m_rest.data()));
        // Anything larger, and what is no number, is for the full reader to judge.
        return error == std::errc() && number > -WholeNumberLimit && number < WholeNumberLimit;
    }

    template <typename Value>
    bool read(std::optional<Value>& value)
    {
        return skip("null") || read(value.emplace());
    }

    /// Only of printable ASCII, with no escapes.
    bool read(std::string& text)
    {
        if (!skip("\"")) {
            return false;
        }
        while (!m_rest.empty() && m_rest.front() >= ' ' && m_rest.front() <= '~' && m_rest.front() != '\\' &&
               m_rest.front() != '"') {
            text += m_rest.front();
            m_rest.remove_prefix(1);
        }
        return skip("\"");
    }

    bool read(OwnerBytes& owners)
    {
        if (skip("null")) {
            return true;
        }
        for (const Owner owner : AllOwners) {
            if (!member(nameOf(owner), owners[owner], owner == AllOwners.front() ? "{\"" : ",\"")) {
                return false;
            }
        }
        return skip("}");
    }

    bool read(MemoryHolder& holder)
    {
        return member("name", holder.name, "{\"") && member("pid", holder.pid) && member("bytes", holder.bytes) &&
               skip("}");
    }

    std::string_view m_rest;
};

bool scan(Scanner& line, StepEvent& step)
{
    return line.member("epoch", step.epoch) && line.member("loss", step.loss) &&
           line.member("learning_rate", step.learningRate) && line.member("grad_norm", step.gradientNorm) &&
           line.member("examples_per_second", step.examplesPerSecond) && line.member("seconds_left", step.secondsLeft);
}

bool scan(Scanner& line, MemoryEvent& memory)
{
    // Owners that do not add up are for the full reader to settle.
    return line.member("ram_bytes", memory.ramBytes) && line.member("ram_available_bytes", memory.ramAvailableBytes) &&
           line.member("ram_total_bytes", memory.ramTotalBytes) && line.member("vram_bytes", memory.vramBytes) &&
           line.member("vram_available_bytes", memory.vramAvailableBytes) &&
           line.member("vram_total_bytes", memory.vramTotalBytes) && line.member("ram_owners", memory.ramOwners) &&
           line.member("vram_owners", memory.vramOwners) && line.member("largest_other", memory.largestOther) &&
           memory.ramOwners.total() == memory.ramBytes && memory.vramOwners.total() == memory.vramBytes;
}

template <typename Body>
bool scanAs(Scanner& line, RunEvent& event)
{
    return line.member("step", event.step) && line.member("time", event.time) &&
           scan(line, event.body.emplace<Body>()) && line.closes();
}

} // namespace

bool scanUsualEvent(std::string_view line, RunEvent& event)
{
    Scanner scanner(line);
    if (scanner.skip(R"({"type":"step")")) {
        return scanAs<StepEvent>(scanner, event);
    }
    return scanner.skip(R"({"type":"memory")") && scanAs<MemoryEvent>(scanner, event);
}

std::optional<RunEvent> readEventLine(std::string_view line)
{
    std::optional<RunEvent> event(std::in_place);
    try {
        if (!scanUsualEvent(line, *event)) {
            event = runEventFromJson(parseJson(line, {}));
        }
    } catch (const Error&) {
        event.reset();
    }
    return event;
}

} // namespace headroom
