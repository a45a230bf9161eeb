#include "data/images/TrainedCoding.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace headroom {
namespace {

constexpr std::string_view ValuesKey = "mask_values";
constexpr std::string_view ColoursKey = "class_colors";

/// Whether it could be what a class is called for want of a name: a value, or a colour.
bool isValue(const std::string& name)
{
    return name.starts_with('#') || name.find_first_not_of("0123456789") == std::string::npos;
}

/// Finds a model's class for each value of some masks.
class Matcher {
public:
    using Match = std::optional<PixelLabel>;

    Matcher(const Dataset& dataset, const std::vector<std::string>& classes, const TrainedCoding& trained,
            const Options& options)
        : m_data(*dataset.images)
        , m_names(dataset.classes)
        , m_classes(classes)
        , m_trained(trained)
        , m_ignored(options.optionalInteger("ignore_index"))
        , m_reduces(options.optionalFlag("reduce_labels").value_or(trained.reducesLabels))
    {
    }

    /// `label` is what the data alone makes of the value.
    Match operator()(std::uint32_t value, PixelLabel label) const
    {
        const Match learned = learnedFor(value);
        if (learned && !m_data.namesClasses) {
            return learned;
        }
        if (label == IgnoredPixel) {
            return label;
        }
        Match match = named(m_names[label]);
        if (!match) {
            match = m_data.namesClasses ? placeholderAt(label) : numbered(value, label);
        }
        // An ignored class that was not the last has kept its name, and has never been learned.
        return learned == IgnoredPixel && !(match && wasLearned(*match)) ? learned : match;
    }

private:
    /// What it stood for in training, unless the options say otherwise.
    Match learnedFor(std::uint32_t value) const
    {
        const auto found = m_trained.labelOfValue.find(value);
        if (found == m_trained.labelOfValue.end() || m_reduces != m_trained.reducesLabels) {
            return std::nullopt;
        }
        const bool isOverruled = m_ignored && (std::cmp_equal(*m_ignored, value) || found->second == IgnoredPixel);
        return isOverruled ? std::nullopt : Match(found->second);
    }

    bool wasLearned(PixelLabel label) const
    {
        return std::ranges::count(m_trained.labelOfValue | std::views::values, label) > 0;
    }

    Match named(const std::string& name) const
    {
        const auto found = std::ranges::find(m_classes, name);
        return found == m_classes.end() ? std::nullopt : Match(found - m_classes.begin());
    }

    /// For a named class, and a model that has no name for that number.
    Match placeholderAt(PixelLabel label) const
    {
        const bool isUnnamed = label < std::ssize(m_classes) &&
                               (m_classes[label] == fmt::format("LABEL_{}", label) || isValue(m_classes[label]));
        return isUnnamed ? Match(label) : std::nullopt;
    }

    /// For an unnamed one. Its value is its number, or else, as with 0 and 255, its rank among just as many classes.
    /// Colours have no order that two data sets would share, and two different values are two different classes.
    Match numbered(std::uint32_t value, PixelLabel label) const
    {
        if (m_data.readsColours) {
            return std::nullopt;
        }
        const auto numberOf = [this](std::uint32_t each) { return std::int64_t{each} - (m_reduces ? 1 : 0); };
        const bool allFit = std::ranges::all_of(m_data.labelOfValue, [&](const auto& each) {
            return each.second == IgnoredPixel || numberOf(each.first) < std::ssize(m_classes);
        });
        const std::int64_t number = !allFit && m_names.size() == m_classes.size() ? label : numberOf(value);
        if (number >= std::ssize(m_classes)) {
            return value == UsuallyIgnored && !m_ignored ? Match(IgnoredPixel) : std::nullopt;
        }
        return number < 0 || isValue(m_classes[number]) ? std::nullopt : Match(number);
    }

    static constexpr std::uint32_t UsuallyIgnored = 255;

    const ImageData& m_data;
    const std::vector<std::string>& m_names;
    const std::vector<std::string>& m_classes;
    const TrainedCoding& m_trained;
    std::optional<std::int64_t> m_ignored;
    bool m_reduces;
};

} // namespace

TrainedCoding TrainedCoding::read(const Json& config, int classes)
{
    TrainedCoding coding;
    try {
        coding = {.labelOfValue = memberOr(config, ValuesKey, coding.labelOfValue),
                  .colours = memberOr(config, ColoursKey, coding.colours)};
    } catch (const Json::exception&) {
        return {};
    }
    std::erase_if(coding.labelOfValue,
                  [&](const auto& each) { return each.second < IgnoredPixel || each.second >= classes; });
    if (std::ssize(coding.colours) != classes) {
        coding.colours.clear();
    }
    return coding;
}

void TrainedCoding::write(Json& config) const
{
    config[ValuesKey] = labelOfValue;
    config[ColoursKey] = colours;
}

void adoptMaskClasses(Dataset& dataset, const std::vector<std::string>& classes, const TrainedCoding& trained,
                      const Options& options)
{
    const ImageData& own = *dataset.images;
    const Matcher match(dataset, classes, trained, options);
    ImageData adopted{.reader = own.reader, .namesClasses = true, .readsColours = own.readsColours};
    for (const auto& [value, label] : own.labelOfValue) {
        const Matcher::Match theirs = match(value, label);
        if (!theirs && own.validationPixels[label] > 0) {
            throw badInput("The masks have the class `{}`, which the model does not know. It knows: {:.300}. "
                           "class_names names the masks' values, ignore_index leaves one out, and reduce_labels counts "
                           "them from 1.",
                           dataset.classes[label], fmt::to_string(fmt::join(classes, ", ")));
        }
        adopted.labelOfValue[value] = theirs.value_or(IgnoredPixel);
    }
    dataset.images = std::make_shared<const ImageData>(std::move(adopted));
    dataset.classes = classes;
}

} // namespace headroom
