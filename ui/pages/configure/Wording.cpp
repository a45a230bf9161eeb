#include "ui/pages/configure/Wording.h"

#include "core/OptionValue.h"
#include "core/Units.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Strings.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace headroom {
namespace {

QString lookUp(const std::map<std::string_view, QString>& texts, std::string_view key, const QString& otherwise)
{
    const auto found = texts.find(key);
    return found == texts.end() ? otherwise : found->second;
}

QString shellQuoted(QString word)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_.,:/+-]+"));
    return plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
}

} // namespace

QString numberText(double value)
{
    if (value == std::floor(value)) {
        return QString::number(value, 'f', 0);
    }
    if (std::abs(value) >= 0.001) {
        return QString::number(value, 'g', 12);
    }
    static const QRegularExpression padding(R"(\.?0*e-0*)");
    return QString::number(value, 'e', 11).replace(padding, "e-");
}

QString valueText(const OptionSpec& spec, const Json& value)
{
    if (value.is_null()) {
        return {};
    }
    return value.is_number_float() ? numberText(value.get<double>()) : toQString(toOptionText(spec, value));
}

QString unsetText(const OptionSpec& spec)
{
    static const std::map<std::string_view, QString> texts{
        {"channel", "Auto: all, mixed"},
        {"class_weights", "Equal; or type balanced"},
        {"early_stopping_patience", "Never"},
        {"eval_fraction", "Auto: the data's own, else 0.2"},
        {"eval_steps", "Auto: a tenth of the run"},
        {"save_steps", "Auto: a tenth of the run"},
        {"max_eval_samples", "All"},
        {"max_train_samples", "All"},
        {"num_beams", "Auto: 1"},
        {"output_dir", "A new folder among your runs"},
    };
    return lookUp(texts, spec.name, "Auto");
}

QString choiceText(std::string_view option, std::string_view value)
{
    static const std::map<std::string_view, QString> texts{
        {"true", "Yes"},
        {"false", "No"},
        {"full", "All weights"},
        {"lora", "LoRA adapters"},
        {"head", "The head only"},
        {"constant_with_warmup", "Constant after warm-up"},
        {"linear", "Linear decay"},
        {"cosine", "Cosine decay"},
        {"inverse_sqrt", "Inverse square root"},
        {"steps", "Every so many steps"},
        {"epoch", "Each epoch"},
        {"f1", "Macro F1"},
        {"precision", "Macro precision"},
        {"recall", "Macro recall"},
        {"roc_auc", "ROC AUC"},
        {"map", "mAP"},
        {"bleu", "BLEU"},
        {"chrf", "chrF"},
        {"wer", "Word error rate"},
        {"cer", "Character error rate"},
        {"mean_iou", "Mean IoU"},
        {"mean_iou_per_image", "Mean IoU per image"},
        {"language-id", "Language ID"},
        {"no", "Never"},
    };
    if (option == "save_strategy" && (value == "no" || value == "best")) {
        return value == "no" ? "Only at the end" : "At each new best";
    }
    return lookUp(texts, value, capitalized(toQString(value).replace('_', ' ')));
}

QString deviceText(std::string_view device, const Machine& machine)
{
    const std::optional<int> index = machine.gpuIndex(device);
    if (!index) {
        return "CPU";
    }
    const GpuInfo* gpu = machine.gpuAt(*index);
    return toQString(gpu == nullptr ? fmt::format("GPU {}", *index)
                                    : fmt::format("GPU {} · {}", *index, formatBytes(gpu->totalBytes)));
}

QString parameterText(std::int64_t count)
{
    if (count < 100'000) {
        return toQString(formatCount(count));
    }
    return QString::number(static_cast<double>(count) / 1e6, 'f', count < 9'950'000 ? 1 : 0) + " M";
}

QString inputText(const AudioRecipe& recipe)
{
    if (recipe.kind == AudioRecipe::Kind::Waveform) {
        return QString("The waveform, at %1 kHz").arg(numberText(recipe.sampleRate / 1000.0));
    }
    return QString("%1 mel bands up to %2 kHz, by %3 frames")
        .arg(QString::number(recipe.melBins), numberText(recipe.maxFrequency / 1000),
             toQString(formatCount(recipe.frames)));
}

QString commandText(const Options& options)
{
    QStringList words{"headroom", "train"};
    for (const std::string& argument : options.toArguments()) {
        words << shellQuoted(toQString(argument));
    }
    return words.join(' ');
}

} // namespace headroom
