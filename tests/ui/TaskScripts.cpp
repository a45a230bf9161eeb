#include "tests/ui/TaskScripts.h"

namespace headroom::test {

Script translationScript()
{
    return {.task = TaskKind::TextToText,
            .outputs = {
                {.row = 3,
                 .id = "val:4",
                 .input = "The ferry leaves at noon.",
                 .reference = "Die Fähre legt mittags ab.",
                 .output = "Die Fähre legt mittags ab."},
                {.row = 0,
                 .id = "val:1",
                 .input = "Two owls sit on the old fence.",
                 .reference = "Zwei Eulen sitzen auf dem alten Zaun.",
                 .output = "Zwei Eulen stehen auf dem Zaun."},
                {.row = 5,
                 .id = "val:6",
                 .input = "Write <b>x</b> here.",
                 .reference = "Schreib <b>x</b> hierher.",
                 .output = "Schreib <b>y</b> hierher."},
                {.row = 1,
                 .id = "val:2",
                 .input = "The kettle is whistling.",
                 .reference = "Der Kessel pfeift.",
                 .output = "ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja ja",
                 .hitLimit = true},
                {.row = 2,
                 .id = "val:3",
                 .input = "The river is very cold.",
                 .reference = "Река очень холодная.",
                 .output = "Река очень глубокая."},
                {.row = 7,
                 .id = "val:8",
                 .input = "The library opens in the morning.",
                 .reference = "تفتح المكتبة في الصباح.",
                 .output = "تفتح المدرسة في الصباح."},
                {.row = 4,
                 .id = "val:5",
                 .input = "I like green tea.",
                 .reference = "我喜欢绿茶。",
                 .output = "我喜欢红茶。"},
                {.row = 6,
                 .id = "val:7",
                 .input = "After the storm the gardener gathered the broken branches, stacked them by the shed and "
                          "went in for soup.",
                 .reference = "Nach dem Sturm sammelte der Gärtner die abgebrochenen Äste ein, stapelte sie neben dem "
                              "Schuppen und ging zum Suppeessen hinein.",
                 .output = "Nach dem Sturm sammelte der Gärtner die gebrochenen Zweige, stapelte sie am Schuppen und "
                           "ging hinein, um Suppe zu essen."},
            }};
}

Script transcriptionScript()
{
    return {.task = TaskKind::SpeechRecognition,
            .outputs = {
                {.row = 0, .id = "val/ana/yes.wav", .reference = "YES", .output = "Yes."},
                {.row = 1,
                 .id = "val/ana/door.wav",
                 .reference = "OPEN THE GARDEN DOOR",
                 .output = "Open a garden door, please."},
                {.row = 2, .id = "val/ben/road.wav", .reference = "A WELL KNOWN ROAD", .output = "A well-known road!"},
                {.row = 3, .id = "val/ben/silence.wav", .reference = "", .output = "Thank you."},
                {.row = 4, .id = "val/ben/count.wav", .reference = "ONE TWO THREE FOUR", .output = "One, two, four."},
            }};
}

} // namespace headroom::test
