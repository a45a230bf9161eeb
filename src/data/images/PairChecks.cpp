#include "data/images/PairChecks.h"

#include "core/Units.h"
#include "data/images/Alignment.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>

namespace headroom {
namespace {

class Sifter {
public:
    Sifter(std::vector<ListedClip>& clips, std::vector<PairFacts>& facts, const ClassNames& names,
           std::vector<Problem>& problems)
        : m_clips(clips)
        , m_facts(facts)
        , m_names(names)
        , m_problems(problems)
    {
    }

    MaskStyle run() &&
    {
        leaveOut(faultOf);
        const MaskStyle style = settleSoftMasks() ? MaskStyle::BlackAndWhite : settleColours();
        noteAlignments();
        return style;
    }

private:
    using Test = std::function<bool(const PairFacts&)>;
    using Judge = std::function<std::optional<Problem>(const Entry&, const PairFacts&)>;

    static Problem about(const Entry& entry, const char* kind, std::string_view fault)
    {
        return {.kind = kind,
                .item = entry.portion == Portion::File ? entry.mask : entry.id,
                .message = fmt::format("{} {}", maskNameOf(entry), fault)};
    }

    static std::optional<Problem> faultOf(const Entry& entry, const PairFacts& facts)
    {
        if (!facts.fault.empty()) {
            const bool ofMask = facts.isFaultOfMask && entry.portion == Portion::File;
            return Problem{.kind = "unreadable", .item = ofMask ? entry.mask : entry.id, .message = facts.fault};
        }
        if (const ImageSize mask = facts.mask.size; !alignmentOf(mask, facts.image)) {
            Problem problem =
                about(entry, "mask_size",
                      fmt::format("is {}x{} and its image {} is {}x{}, so they do not line up and are "
                                  "left out. Save the mask at the image's size.",
                                  mask.width, mask.height, entry.id, facts.image.size.width, facts.image.size.height));
            problem.item = entry.id;
            return problem;
        }
        if (facts.census.values.empty()) {
            return about(entry, "not_a_mask",
                         fmt::format("has over {} different values, as a photograph has, so it is left out. A mask has "
                                     "one for each class.",
                                     formatCount(MaskCensus::MostValues)));
        }
        return std::nullopt;
    }

    void leaveOut(const Judge& judge)
    {
        std::size_t kept = 0;
        for (std::size_t at = 0; at < m_clips.size(); ++at) {
            if (std::optional<Problem> problem = judge(m_clips[at].entry, m_facts[at])) {
                m_problems.push_back(std::move(*problem));
                continue;
            }
            if (kept != at) {
                m_clips[kept] = std::move(m_clips[at]);
                m_facts[kept] = std::move(m_facts[at]);
            }
            ++kept;
        }
        m_clips.resize(kept);
        m_facts.resize(kept);
    }

    void leaveOut(const Test& test, const char* kind, std::string_view fault)
    {
        leaveOut([&](const Entry& entry, const PairFacts& facts) {
            return test(facts) ? std::optional(about(entry, kind, fault)) : std::nullopt;
        });
    }

    void note(const Test& test, Problem problem)
    {
        std::vector<std::string> ids;
        for (std::size_t at = 0; at < m_clips.size(); ++at) {
            if (test(m_facts[at])) {
                ids.push_back(m_clips[at].entry.id);
            }
        }
        reportTogether(m_problems, std::move(problem), std::move(ids));
    }

    /// Whether its values are no classes. With names for them, or all nearly black, they may be those of tiny areas.
    bool isSoft(const MaskCensus& census) const
    {
        if (census.isLossy || !census.isBlurred) {
            return census.isLossy;
        }
        const auto isStray = [&](const ValueCount& count) {
            return count.value >= 128 && count.value != 255 &&
                   !std::ranges::binary_search(m_names.classes, count.value, {}, &NamedClass::number);
        };
        return census.isColour ? !m_names.hasColours() : std::ranges::any_of(census.values, isStray);
    }

    /// True if they can be read as black and white.
    bool settleSoftMasks()
    {
        const auto soft = [&](const PairFacts& facts) { return isSoft(facts.census); };
        const auto fits = [](const PairFacts& facts) { return facts.census.isBlackAndWhite; };
        const bool isBlackAndWhite =
            std::ranges::any_of(m_facts, [&](const PairFacts& facts) { return soft(facts) && fits(facts); }) &&
            std::ranges::all_of(m_facts, [&](const PairFacts& facts) { return soft(facts) || fits(facts); }) &&
            std::ranges::count_if(m_facts, fits) * 2 > std::ssize(m_facts) &&
            std::ranges::any_of(m_facts, [](const PairFacts& facts) { return facts.census.values.back().value > 0; });
        const bool areMostSoft = std::ranges::count_if(m_facts, soft) * 2 > std::ssize(m_facts);
        const auto isLost = [&](const PairFacts& facts) {
            const bool isSure =
                areMostSoft || facts.census.isLossy || facts.census.values.size() > MaskCensus::FewValues;
            return soft(facts) && (isBlackAndWhite ? !fits(facts) : isSure);
        };
        leaveOut([&](const PairFacts& facts) { return isLost(facts) && facts.census.isLossy; }, "lossy_mask",
                 "is a JPEG, which changes a mask's values, so it is left out. Export the masks again as PNG.");
        leaveOut(isLost, "blurred_mask",
                 "has smoothed edges, whose many values are no classes, so it is left out. Export the masks without "
                 "anti-aliasing, and resize them by nearest neighbour.");
        if (isBlackAndWhite) {
            note(soft, {.kind = "mask_thresholded",
                        .message = "The mask is a JPEG or has smoothed edges, so it is read as black and white: levels "
                                   "below 128 are one class, and the rest the other."});
        } else {
            note(
                [&](const PairFacts& facts) {
                    return facts.census.isBlurred && (!facts.census.isColour || soft(facts));
                },
                {.kind = "blurred_mask",
                 .message = "Most of the mask's values lie only along edges. If it was smoothed or resized, those "
                            "pixels are of the wrong classes: export it again, by nearest neighbour."});
        }
        return isBlackAndWhite;
    }

    /// A mask with only grey classes is stored like one of numbers. Of those that truly differ, the fewer are left out.
    MaskStyle settleColours()
    {
        constexpr std::uint32_t DarkestGrey = 0x202020;
        std::set<std::uint32_t> known{0};
        for (const NamedClass& named : m_names.classes) {
            known.insert(packedColour(named.colour.value_or(Rgb())));
        }
        const auto isColour = [](const PairFacts& facts) { return facts.census.isColour; };
        for (const PairFacts& facts : m_facts | std::views::filter(isColour)) {
            for (const ValueCount& count : facts.census.values) {
                known.insert(count.colour);
            }
        }
        const auto isUnknown = [&](const ValueCount& count) { return !known.contains(count.colour); };
        const auto differs = [&](const PairFacts& facts) {
            return std::ranges::any_of(facts.census.values, isUnknown);
        };
        const auto isOfNumbers = [&](const PairFacts& facts) {
            return std::ranges::any_of(facts.census.values, [&](const ValueCount& count) {
                return isUnknown(count) && (count.colour != count.value * 0x010101U || count.colour < DarkestGrey);
            });
        };
        const auto colours = std::ranges::count_if(m_facts, isColour);
        if (colours == 0 || colours < std::ranges::count_if(m_facts, differs)) {
            leaveOut(isColour, "mixed_masks",
                     "is in colour, where most masks hold class numbers, so it is left out. Save them all one way.");
            return settlePalettes();
        }
        leaveOut(isOfNumbers, "mixed_masks",
                 "holds class numbers, where most masks are in colour, so it is left out. Save them all one way.");
        return MaskStyle::Colours;
    }

    /// An editor may give each file a palette of just the colours that it uses. Only the names can show that it did.
    MaskStyle settlePalettes()
    {
        std::map<std::uint32_t, std::uint32_t> usual;
        for (const PairFacts& facts : m_facts) {
            for (const ValueCount& count : facts.census.values) {
                if (facts.census.hasPalette) {
                    usual.try_emplace(count.value, count.colour);
                }
            }
        }
        const auto differs = [&](const PairFacts& facts) {
            const auto isUnusual = [&](const ValueCount& count) { return count.colour != usual.at(count.value); };
            return facts.census.hasPalette && std::ranges::any_of(facts.census.values, isUnusual);
        };
        const auto isNamed = [&](const ValueCount& count) {
            return std::ranges::count(m_names.classes, std::optional(unpackedColour(count.colour)),
                                      &NamedClass::colour) > 0;
        };
        const auto areNamed = [&](const PairFacts& facts) { return std::ranges::all_of(facts.census.values, isNamed); };
        if (std::ranges::any_of(m_facts, differs) && std::ranges::all_of(m_facts, areNamed)) {
            note(differs, {.kind = "palettes_differ",
                           .message = fmt::format("The mask's palette differs from the others', and {} names all their "
                                                  "colours, so masks are read by colour.",
                                                  m_names.file),
                           .severity = Severity::Info});
            return MaskStyle::Colours;
        }
        note(differs, {.kind = "palettes_differ",
                       .message = "The mask's palette differs from the others', and masks are read by index. If it is "
                                  "the colours that stand for the classes, save the masks as RGB, or give every colour "
                                  "a name with class_names."});
        return MaskStyle::Values;
    }

    void noteAlignments()
    {
        const auto how = [](const PairFacts& facts) {
            return alignmentOf(facts.mask.size, facts.image).value_or(MaskAlignment());
        };
        note([&](const PairFacts& facts) { return how(facts).turns; },
             {.kind = "mask_turned",
              .message = "The mask was drawn on the photo as it is stored, so it is turned as the photo's EXIF says.",
              .severity = Severity::Info});
        note([&](const PairFacts& facts) { return how(facts).scales; },
             {.kind = "mask_scaled",
              .message = "The mask has its image's proportions at another size, so it is scaled by nearest neighbour.",
              .severity = Severity::Info});
        note(
            [](const PairFacts& facts) {
                const ImageInfo& image = facts.image;
                return image.orientation != 1 && facts.mask.orientation == 1 &&
                       (image.orientation < 5 || image.size.width == image.size.height);
            },
            {.kind = "orientation_unclear",
             .message = "The photo's EXIF turns or mirrors it without changing its size, so nothing shows which way up "
                        "its mask was drawn. It is taken as upright: check that they line up."});
    }

    std::vector<ListedClip>& m_clips;
    std::vector<PairFacts>& m_facts;
    const ClassNames& m_names;
    std::vector<Problem>& m_problems;
};

} // namespace

MaskStyle siftPairs(std::vector<ListedClip>& clips, std::vector<PairFacts>& facts, const ClassNames& names,
                    std::vector<Problem>& problems)
{
    return Sifter(clips, facts, names, problems).run();
}

void reportTogether(std::vector<Problem>& problems, Problem problem, std::vector<std::string> ids)
{
    if (ids.empty()) {
        return;
    }
    const std::string others = ids.size() > 1 ? fmt::format(" and {} more", formatCount(std::ssize(ids) - 1)) : "";
    problem.item = ids.front();
    problem.message = fmt::format("{}{}: {}", ids.front(), others, problem.message);
    problem.clips = std::move(ids);
    problems.push_back(std::move(problem));
}

} // namespace headroom
