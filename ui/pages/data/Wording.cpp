#include "ui/pages/data/Wording.h"

#include "core/DataSources.h"
#include "core/Units.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/state/Strings.h"

#include <QObject>
#include <QStringList>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace headroom {
namespace {

QString joined(QStringList facts)
{
    facts.removeAll(QString());
    return facts.join(u" · ");
}

QString kilohertz(double hertz)
{
    return QString::number(hertz / 1000, 'g', 4);
}

QString channelsText(int channels)
{
    if (channels > 2) {
        return QObject::tr("in %1 channels").arg(channels);
    }
    return channels == 2 ? QObject::tr("stereo") : QObject::tr("mono");
}

QString formatText(const std::set<int>& rates, const std::set<int>& channels)
{
    QString text = kilohertz(*rates.begin());
    if (rates.size() > 1) {
        text += u'–' + kilohertz(*rates.rbegin());
    }
    return text + " kHz" + (channels.size() == 1 ? u' ' + channelsText(*channels.begin()) : QString());
}

QString lengthText(double seconds)
{
    return seconds < 60 ? QObject::tr("%1 s").arg(seconds, 0, 'f', seconds < 1 ? 2 : 1)
                        : toQString(formatDuration(seconds));
}

QString peakText(float peak)
{
    if (peak <= 0) {
        return QObject::tr("silent");
    }
    const double level = (std::round(200 * std::log10(peak)) / 10) + 0.0; // never a negative zero
    return QObject::tr("peak %1 dBFS").arg(QString::number(level, 'f', 1).replace(u'-', u'−'));
}

/// "10 classes", "transcribed", "en → de".
QString targetsText(const Dataset& dataset)
{
    if (infoOf(dataset.task).hasClasses()) {
        return dataset.classes.empty() ? QObject::tr("no labels")
                                       : toQString(countOf(std::ssize(dataset.classes), "class", "classes"));
    }
    if (infoOf(dataset.task).hears) {
        return QObject::tr("transcribed");
    }
    const bool named = !dataset.inputLanguage.empty() && !dataset.targetLanguage.empty();
    return named ? toQString(dataset.inputLanguage + " → " + dataset.targetLanguage) : QString();
}

/// "480×360", or "256×256 to 1024×768".
QString sizesText(const Dataset& dataset)
{
    if (!infoOf(dataset.task).segments || dataset.entries.empty()) {
        return {};
    }
    const auto [least, most] = std::ranges::minmax_element(
        dataset.entries, {}, [](const Entry& entry) { return std::pair(entry.image.pixels(), entry.image.width); });
    return least->image == most->image ? sizeText(most->image)
                                       : QObject::tr("%1 to %2").arg(sizeText(least->image), sizeText(most->image));
}

} // namespace

QString capitalized(const QString& text)
{
    return text.left(1).toUpper() + text.mid(1);
}

QString pluralNoun(TaskKind task)
{
    return toQString(infoOf(task).noun) + u's';
}

QString datasetFacts(const Dataset& dataset, const DataSummary& summary)
{
    const auto rates = summary.rates | std::views::keys;
    const QString origin = dataset.synthetic ? QObject::tr("synthetic sounds") : displayPath(dataset.root);
    const TaskInfo& task = infoOf(dataset.task);
    const QString length = summary.estimated > 0 ? QObject::tr("streamed") : toQString(formatDuration(summary.seconds));
    const std::int64_t sources = std::ssize(dataset.sourceTitles);
    return joined({
        toQString(countOf(std::ssize(dataset.entries), summary.hasWindows ? "window" : task.noun)),
        targetsText(dataset),
        task.hears ? length : sizesText(dataset),
        rates.empty() ? QString() : formatText({rates.begin(), rates.end()}, summary.channels),
        sources > 1 ? toQString(countOf(sources, "source"))
                    : origin.section(u'@', 0, isRemote(dataset.root.native()) ? 0 : -1),
    });
}

QString exampleFacts(const Entry& entry, const QString& className)
{
    return joined(
        {className, toQString(entry.splitName) + (entry.fold.empty() ? QString() : ", " + foldsText({entry.fold}))});
}

QString clipFacts(const Entry& entry, const QString& className, const Clip* clip)
{
    QString sound =
        joined({lengthText(entry.audio.seconds()), formatText({entry.audio.sampleRate}, {entry.audio.channels})});
    if (entry.estimated) {
        const bool isWhole =
            clip != nullptr && !clip->recipe && clip->sound.seconds() < stretchSeconds(entry.audio.sampleRate);
        sound = isWhole ? joined({lengthText(clip->sound.seconds()), formatText({clip->sound.sampleRate}, {})})
                        : QObject::tr("length unknown");
    }
    return joined({
        exampleFacts(entry, className),
        sound,
        clip != nullptr ? peakText(clip->peak) : QString(),
    });
}

QString imageFacts(const Entry& entry)
{
    return joined({exampleFacts(entry, {}), sizeText(entry.image),
                   toQString(countOf(std::ssize(entry.labels()), "class", "classes"))});
}

QString resizingNote(ImageSize own, ImageSize taken)
{
    return own == taken ? QObject::tr("The model takes it at its own size.")
                        : QObject::tr("Resized to %1. Predictions are scored against the mask at its own size.")
                              .arg(sizeText(taken));
}

QString recordingNote(const AudioInfo& audio, std::int64_t annotations)
{
    const QString length = lengthText(audio.seconds());
    return annotations > 0
               ? QObject::tr("A recording of %1, with %2.").arg(length, toQString(countOf(annotations, "annotation")))
               : QObject::tr("A recording of %1. Zoom in for detail.").arg(length);
}

QString recipeNote(const AudioRecipe& recipe, double clipSeconds, TaskKind task)
{
    const bool bands = recipe.kind != AudioRecipe::Kind::Waveform;
    const QString length = lengthText(recipe.maxSeconds());
    QString note = bands ? QObject::tr("%1 mel bands by %2 frames, from sound at %3 kHz.")
                               .arg(recipe.melBins)
                               .arg(recipe.frames)
                               .arg(kilohertz(recipe.sampleRate))
                         : QObject::tr("The samples themselves, at %1 kHz; the spectrogram shows what they hold.")
                               .arg(kilohertz(recipe.sampleRate));
    if (task == TaskKind::SpeechRecognition && clipSeconds > recipe.maxSeconds()) {
        note += QObject::tr(" Left out, as it is longer than %1.").arg(length);
    } else if (clipSeconds > 1.02 * recipe.maxSeconds()) {
        note += QObject::tr(" Cut to %1: at a random place in training, and window by window for scores.").arg(length);
    } else if (bands && clipSeconds < 0.98 * recipe.maxSeconds()) {
        note += QObject::tr(" Padded to %1.").arg(length);
    }
    return note;
}

QString foldsText(const std::vector<std::string>& folds)
{
    QStringList names;
    bool consecutive = true;
    for (const std::string& fold : folds) {
        bool isNumber = false;
        const qlonglong number = toQString(fold).toInt(&isNumber);
        consecutive = consecutive && isNumber && (names.isEmpty() || number - 1 == names.last().toInt());
        names.append(toQString(fold));
    }
    if (names.size() < 2) {
        return names.isEmpty() ? QString() : QObject::tr("fold %1").arg(names.first());
    }
    return QObject::tr("folds %1")
        .arg(consecutive ? QString(names.first() + u'–' + names.last()) : names.mid(0, 20).join(", "));
}

} // namespace headroom
