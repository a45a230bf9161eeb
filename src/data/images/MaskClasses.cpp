#include "data/images/MaskClasses.h"

#include "core/Units.h"
#include "data/Names.h"
#include "data/images/MaskCensus.h"
#include "image/Palette.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>
#include <set>
#include <utility>

namespace headroom {
namespace {

using Values = std::vector<std::uint32_t>; ///< rising

constexpr std::size_t MostUnnamedLevels = 256;
constexpr std::uint32_t White = 255;
constexpr std::uint32_t DeepWhite = 65'535;

std::uint32_t widestGap(const Values& values)
{
    std::uint32_t gap = 0;
    for (std::size_t at = 1; at < values.size(); ++at) {
        gap = std::max(gap, values[at] - values[at - 1]);
    }
    return gap;
}

/// Whether they were chosen to look different, and not counted: 0, 127 and 255, or 1000 and 2000.
bool areSparse(const Values& values)
{
    constexpr std::uint32_t LeastGap = 10;
    if (values.empty()) {
        return false;
    }
    const auto areClose = [](std::uint32_t one, std::uint32_t next) { return next - one < LeastGap; };
    const std::uint32_t highest = values.back();
    return (highest >= LeastGap && std::ranges::adjacent_find(values, areClose) == values.end()) ||
           (highest >= 1'000 && highest > 8 * values.size()) ||
           std::cmp_greater_equal(highest, std::numeric_limits<PixelLabel>::max());
}

/// Whether `white` is the next step after these, but for rounding: 0, 85, 170 and 255. A lone value is a step from 0.
bool leadEvenlyTo(Values values, std::uint32_t white)
{
    if (values.size() == 1) {
        values.insert(values.begin(), 0);
    }
    values.push_back(white);
    const std::uint32_t widest = widestGap(values);
    const auto isShort = [&](std::uint32_t one, std::uint32_t next) { return next - one < widest - (widest / 8); };
    return std::ranges::adjacent_find(values, isShort) == values.end();
}

bool isBackgroundName(std::string_view name)
{
    const std::string loose = looseName(name);
    return isVoidName(name) || loose == "background" || loose == "bg";
}

class Numberer {
public:
    Numberer(const HeldValues& held, bool areColours, const ClassNames& names, const Options& options)
        : m_held(held)
        , m_areColours(areColours)
        , m_names(names)
        , m_ignored(options.optionalInteger("ignore_index"))
        , m_reduces(options.optionalFlag("reduce_labels").value_or(false))
    {
    }

    MaskClasses run() &&
    {
        Values places = m_areColours ? placeColours() : placeLevels();
        if (m_reduces) {
            std::erase(places, 0U);
        }
        while (!places.empty() && isIgnored(places.back())) {
            places.pop_back();
        }
        if (m_named.empty() && places.size() > (m_isCounted ? MaskCensus::MostValues : MostUnnamedLevels)) {
            throw badInput("The masks hold {} different {}, which are too many to be classes. Export them without "
                           "anti-aliasing and with one for each class, or name the classes with class_names.",
                           formatCount(std::ssize(m_held)), m_areColours ? "colours" : "values");
        }
        for (const auto& [value, colour] : m_held) {
            m_classes.labelOfValue[value] = IgnoredPixel;
        }
        const std::vector<Rgb> usual = classColours(static_cast<int>(places.size()));
        const bool showsOwn = m_areColours || hasTellingPalette();
        for (const std::uint32_t value : places) {
            addClass(value, usual[m_classes.names.size()], showsOwn);
        }
        m_classes.areNamed = !m_named.empty();
        reportUnnamed();
        return std::move(m_classes);
    }

private:
    /// The held values that pass the test.
    Values heldWhere(const std::function<bool(std::uint32_t)>& test) const
    {
        Values values;
        std::ranges::copy_if(std::views::keys(m_held), std::back_inserter(values), test);
        return values;
    }

    bool isIgnoredByOption(std::uint32_t value) const
    {
        return (m_reduces && value == 0) || (m_ignored && std::cmp_equal(*m_ignored, value));
    }

    bool isIgnored(std::uint32_t value) const { return isIgnoredByOption(value) || (!m_ignored && isVoid(value)); }

    bool isVoid(std::uint32_t value) const
    {
        const auto named = m_named.find(value);
        return named != m_named.end() ? isVoidName(named->second->name) : m_voids.contains(value);
    }

    /// In the order of their names, and else rising.
    Values placeColours()
    {
        if (!m_names.hasColours()) {
            if (!m_names.classes.empty()) {
                m_classes.problems.push_back(
                    {.kind = "class_names_ignored",
                     .item = m_names.file,
                     .message = fmt::format("The masks are in colour, and {} gives its classes no colours, so it is "
                                            "not used. Write each line as a name and its red, green and blue.",
                                            m_names.file)});
            }
            return heldWhere([](std::uint32_t /*value*/) { return true; });
        }
        Values places;
        for (const NamedClass& named : m_names.classes) {
            if (const std::uint32_t colour = packedColour(named.colour.value_or(Rgb()));
                m_named.emplace(colour, &named).second) {
                places.push_back(colour);
            }
        }
        return places;
    }

    Values placeLevels()
    {
        if (!nameByColour() && !nameInOrder()) {
            nameByNumber();
        }
        findVoids();
        std::set<std::uint32_t> all;
        for (const std::uint32_t value : std::views::keys(m_named)) {
            all.insert(value);
        }
        for (const std::uint32_t value : std::views::keys(m_held)) {
            all.insert(value);
        }
        Values used;
        std::ranges::copy_if(all, std::back_inserter(used), [&](std::uint32_t value) { return !isIgnored(value); });
        m_isCounted = !areSparse(used);
        if (!m_isCounted || used.empty()) {
            return {all.begin(), all.end()};
        }
        const auto counted = std::views::iota(0U, used.back() + 1);
        return {counted.begin(), counted.end()};
    }

    /// Where the masks show the file's colours under other numbers than its own.
    bool nameByColour()
    {
        std::map<std::uint32_t, const NamedClass*> named;
        bool differs = false;
        for (const auto& [value, colour] : m_held) {
            const auto found =
                std::ranges::find(m_names.classes, std::optional(unpackedColour(colour)), &NamedClass::colour);
            if (found != m_names.classes.end()) {
                named[value] = &*found;
                differs = differs || found->number != value;
            } else if (value != White && !isIgnoredByOption(value)) {
                return false;
            }
        }
        if (differs) {
            m_named = std::move(named);
        }
        return differs;
    }

    /// Sparse levels take the names in turn, if there are as many.
    bool nameInOrder()
    {
        const std::vector<NamedClass>& classes = m_names.classes;
        if (classes.empty() || classes.back().number >= classes.size()) {
            return false;
        }
        Values levels = heldWhere([](std::uint32_t /*value*/) { return true; });
        if (classes.size() == 1) {
            std::erase(levels, 0U); // the name is of the foreground
        }
        if (levels.size() != classes.size()) {
            std::erase_if(levels, [&](std::uint32_t value) { return isIgnoredByOption(value); });
        }
        if (levels.size() != classes.size()) {
            std::erase(levels, White);
        }
        if (levels.size() != classes.size() || (levels.size() > 1 && !areSparse(levels))) {
            return false;
        }
        for (std::size_t at = 0; at < levels.size(); ++at) {
            m_named[levels[at]] = &classes[at];
        }
        return true;
    }

    /// With reduced labels, names from 0 are of the classes as they are after it, unless they start with the
    /// background.
    void nameByNumber()
    {
        const std::vector<NamedClass>& classes = m_names.classes;
        const bool shifts =
            m_reduces && !classes.empty() && classes.front().number == 0 && !isBackgroundName(classes.front().name);
        for (const NamedClass& named : classes) {
            const bool staysWhite = named.number == White && isVoidName(named.name);
            m_named[named.number + (shifts && !staysWhite ? 1 : 0)] = &named;
        }
    }

    /// White is void, unless it is the only foreground, the last of evenly spread levels, or passed by other values.
    void findVoids()
    {
        for (const std::uint32_t white : {DeepWhite, White}) {
            const Values others =
                heldWhere([&](std::uint32_t value) { return value != white && !m_voids.contains(value); });
            const std::uint32_t highest = others.empty() ? 0 : others.back();
            if (highest >= white || (m_named.empty() && highest == 0)) {
                continue;
            }
            const bool mayBeLevel = m_named.empty() && areSparse(others) &&
                                    white - highest <= 2 * std::max(widestGap(others), others.front());
            if (!mayBeLevel || !leadEvenlyTo(others, white)) {
                m_voids.insert(white);
                reportUnclearVoid(white, mayBeLevel);
            }
        }
    }

    void reportUnclearVoid(std::uint32_t white, bool mayBeLevel)
    {
        if (!m_held.contains(white) || !isVoid(white) || isIgnoredByOption(white) ||
            (m_ignored ? *m_ignored < 0 : !mayBeLevel)) {
            return;
        }
        m_classes.problems.push_back(
            {.kind = "unclear_void",
             .item = std::to_string(white),
             .message =
                 m_ignored
                     ? fmt::format("{0} usually marks pixels to ignore, but ignore_index is {1}, so it is a "
                                   "class. If it is none, unset ignore_index. To ignore 0 as well, turn on "
                                   "reduce_labels. If it is one, name it with class_names.",
                                   white, *m_ignored)
                     : fmt::format("{} is ignored, as the masks' other levels do not lead evenly up to it. "
                                   "If it is a class, name the classes with class_names, or set ignore_index to -1.",
                                   white)});
    }

    /// Whether its colours tell the classes apart, as a ramp of greys does not.
    bool hasTellingPalette() const
    {
        std::set<std::uint32_t> colours;
        bool hasHue = false;
        for (const std::uint32_t value : heldWhere([&](std::uint32_t each) { return !isIgnored(each); })) {
            const std::uint32_t colour = m_held.at(value);
            hasHue = hasHue || colour != (colour & 0xFFU) * 0x010101U;
            if (!colours.insert(colour).second) {
                return false;
            }
        }
        return hasHue;
    }

    void addClass(std::uint32_t value, Rgb colour, bool showsOwn)
    {
        const std::string number = m_areColours ? colourName(value) : std::to_string(value);
        const NamedClass* named = m_named.contains(value) ? m_named.at(value) : nullptr;
        std::string name = named == nullptr ? number : named->name;
        while (!m_taken.insert(name).second) {
            name += fmt::format(" ({})", number);
        }
        if (isIgnored(value)) {
            m_classes.ignored.push_back(name);
        } else if (m_held.contains(value)) {
            m_classes.labelOfValue[value] = static_cast<PixelLabel>(m_classes.names.size());
        }
        colour = showsOwn && m_held.contains(value) ? unpackedColour(m_held.at(value)) : colour;
        m_classes.colours.push_back(named == nullptr ? colour : named->colour.value_or(colour));
        m_classes.names.push_back(std::move(name));
    }

    void reportUnnamed()
    {
        std::vector<std::string> values;
        for (const std::uint32_t value :
             heldWhere([&](std::uint32_t each) { return !m_named.contains(each) && !isIgnored(each); })) {
            values.push_back(std::to_string(value));
        }
        // Unknown colours are reported with their pixels, and a lone name needs no other.
        if (m_areColours || m_named.empty() || values.empty() ||
            (m_named.size() == 1 && values == std::vector<std::string>{"0"})) {
            return;
        }
        m_classes.problems.push_back(
            {.kind = "unnamed_value",
             .item = m_names.file,
             .message = fmt::format("{} has no name for {} in the masks, so each is a class of its own. Name it, or "
                                    "set ignore_index to it.{}",
                                    m_names.file, listOfNames(values), adviceOnZero())});
    }

    /// Many lists leave out the value 0.
    std::string adviceOnZero() const
    {
        const auto zero = m_named.find(0);
        if (m_reduces || (zero != m_named.end() && isBackgroundName(zero->second->name))) {
            return {};
        }
        return fmt::format("{} If 0 is the background, add it as the first line; if it is unlabelled, turn on "
                           "reduce_labels.",
                           zero == m_named.end() ? "" : fmt::format(" The value 0 is read as {}.", zero->second->name));
    }

    const HeldValues& m_held;
    bool m_areColours;
    const ClassNames& m_names;
    std::optional<std::int64_t> m_ignored;
    bool m_reduces;
    std::map<std::uint32_t, const NamedClass*> m_named; ///< by their values in the masks
    std::set<std::uint32_t> m_voids;                    ///< ignored unless they are named
    bool m_isCounted = false;                           ///< a class's number is its value
    std::set<std::string> m_taken;
    MaskClasses m_classes;
};

} // namespace

MaskClasses numberClasses(const HeldValues& held, bool areColours, const ClassNames& names, const Options& options)
{
    return Numberer(held, areColours, names, options).run();
}

std::string colourName(std::uint32_t colour)
{
    return fmt::format("#{:06x}", colour);
}

} // namespace headroom
