#include "runs/EventLine.h"

#include "tests/support/Suite.h"

namespace headroom::test {
namespace {

std::vector<std::string> usualLines()
{
    MemoryEvent onCpu{.ramBytes = 30, .ramAvailableBytes = 5, .ramTotalBytes = 99};
    onCpu.ramOwners[Owner::Weights] = 10;
    onCpu.ramOwners[Owner::Cached] = 20;
    MemoryEvent onGpu = onCpu;
    onGpu.vramBytes = onGpu.vramOwners[Owner::Data] = 7;
    onGpu.vramAvailableBytes = 8;
    onGpu.vramTotalBytes = 9;
    onGpu.largestOther = {.name = "Web Content", .pid = 12, .bytes = 34};
    const StepEvent step{.epoch = 1.0 / 3,
                         .loss = 0.1,
                         .learningRate = 5e-7,
                         .gradientNorm = 2,
                         .examplesPerSecond = 3,
                         .secondsLeft = 4};

    std::vector<std::string> lines;
    for (const RunEvent::Body& body : std::vector<RunEvent::Body>{step, StepEvent{}, onCpu, onGpu}) {
        lines.push_back(toText(toJson(RunEvent{.time = 12.5, .step = 1'000'000, .body = body})));
    }
    return lines;
}

std::string textOf(const std::optional<RunEvent>& event)
{
    return event ? toText(toJson(*event)) : "nothing";
}

} // namespace

class EventLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whatIsWrittenTakesTheFastPath()
    {
        for (const std::string& line : usualLines()) {
            RunEvent event;
            QVERIFY2(scanUsualEvent(line, event), line.c_str());
            QCOMPARE(textOf(event), line);
        }
    }

    void anyOtherLineIsReadAsJson()
    {
        for (const std::string& line : usualLines()) {
            for (std::size_t at = 0; at < line.size(); ++at) {
                for (const std::string& other :
                     {line.substr(0, at), std::string(line).insert(at, " "), std::string(line).insert(at, "\\"),
                      std::string(line).replace(at, 1, line[at] == '2' ? "9" : "x")}) {
                    QCOMPARE(textOf(readEventLine(other)),
                             textOf(runEventFromJson(Json::parse(other, nullptr, false))));
                }
            }
        }
    }

    void aCountThatCannotBeAddedUpIsNoEvent()
    {
        const std::string line = toText(toJson(RunEvent{.step = 1, .body = MemoryEvent{}}));
        QVERIFY(readEventLine(line));
        for (const std::string key : {R"("step":)", R"("ram_bytes":)", R"("weights":)"}) {
            for (const char* number : {"9223372036854775807", "-9223372036854775808", "1e300"}) {
                const std::string other = std::string(line).replace(line.find(key) + key.size(), 1, number);
                QVERIFY2(!readEventLine(other), other.c_str());
            }
        }
    }

    void deepNestingIsNoEvent()
    {
        const std::string nest = std::string(500'000, '[') + std::string(500'000, ']');
        QVERIFY(!readEventLine(R"({"type":"memory","step":1,"ram_bytes":1,"ram_owners":)" + nest + "}"));
    }
};

HEADROOM_TEST(EventLineTest)

} // namespace headroom::test

#include "EventLineTest.moc"
