#include "formats/Detections.h"

#include "tests/support/Suite.h"

namespace headroom {
namespace {

Detection heard(const char* label, double start, double end, double probability = 0.5)
{
    return {.start = start, .end = end, .label = label, .probability = probability};
}

} // namespace

class DetectionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void neighboursOfOneLabelMerge()
    {
        RecordingDetections recording;
        for (const Detection& window : {heard("owl", 0, 1, 0.6), heard("wren", 0.5, 1.5), heard("owl", 1, 2, 0.9),
                                        heard("owl", 1.5, 2.5, 0.7), heard("owl", 3, 4)}) {
            recording.add(window);
        }
        const std::vector<Detection> merged{heard("owl", 0, 2.5, 0.9), heard("wren", 0.5, 1.5), heard("owl", 3, 4)};
        QCOMPARE(recording.detections, merged);
    }

    void theEdgeOfACallIsNoDetectionOfItsOwn()
    {
        const std::vector kept{heard("owl", 0.5, 3),   heard("rain", 5, 20),  heard("wren", 9, 10),
                               heard("owl", 19.5, 21), heard("wren", 30, 31), heard("owl", 30.5, 31.5)};
        RecordingDetections recording{.detections = kept};
        recording.detections.insert(recording.detections.begin() + 1, heard("wren", 2.5, 3.5));
        recording.detections.insert(recording.detections.begin(), heard("wren", 0, 1));
        QCOMPARE(recording.withoutEdges().detections, kept);
        recording.multiLabel = true;
        QCOMPARE(recording.withoutEdges().detections, recording.detections);
    }

    void noCsvCellIsAFormula()
    {
        const std::vector<RecordingDetections> recordings{
            {.file = "a,b.wav", .detections = {heard("=1+1", 0, 1), heard("-1", 1, 2), heard("@\"x\"", 2, 3)}}};
        QCOMPARE(detectionsAsCsv(recordings), "file,start,end,label,probability\n"
                                              "\"a,b.wav\",0.000,1.000,'=1+1,0.5000\n"
                                              "\"a,b.wav\",1.000,2.000,-1,0.5000\n"
                                              "\"a,b.wav\",2.000,3.000,\"'@\"\"x\"\"\",0.5000\n");
    }

    void ravenAndAudacityGetTheirColumns()
    {
        const RecordingDetections recording{.sampleRate = 44'100, .detections = {heard("barn\towl", 1.5, 4)}};
        QCOMPARE(detectionsAsRavenTable(recording, 0),
                 "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tAnnotation\t"
                 "Score\n1\tSpectrogram 1\t1\t1.500\t4.000\t0\t22050\tbarn owl\t0.5000\n");
        QCOMPARE(detectionsAsAudacityLabels(recording), "1.500000\t4.000000\tbarn owl\n");
    }
};

HEADROOM_TEST(DetectionsTest)

} // namespace headroom

#include "DetectionsTest.moc"
