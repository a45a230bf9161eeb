#include "ui/state/Excerpts.h"

#include "ui/state/Strings.h"

#include <QTimer>

#include <algorithm>

namespace headroom {
namespace {

constexpr std::size_t MostExcerptBytes = 600;

bool startsCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

QString beginningOf(std::string_view text)
{
    std::size_t end = std::min(text.size(), MostExcerptBytes);
    while (end > 0 && end < text.size() && !startsCharacter(text[end])) {
        --end;
    }
    return toQString(text.substr(0, end)).simplified() + (end < text.size() ? "…" : "");
}

} // namespace

Excerpt excerptOf(const Texts& texts)
{
    return {
        .input = beginningOf(texts.input), .target = beginningOf(texts.target), .characters = characterCount(texts)};
}

std::int64_t characterCount(std::string_view text)
{
    return std::ranges::count_if(text, startsCharacter);
}

std::int64_t characterCount(const Texts& texts)
{
    return characterCount(texts.input) + characterCount(texts.target);
}

void Excerpts::setDataset(std::shared_ptr<const Dataset> dataset)
{
    if (dataset == m_dataset) {
        return;
    }
    m_dataset = std::move(dataset);
    ++m_generation;
    m_reader.cancel();
    m_wanted.clear();
    if (!m_dataset) {
        m_kept.clear();
    }
}

Excerpt Excerpts::of(std::int64_t entry)
{
    const Kept* kept = m_kept.object(keyOf(entry));
    if ((kept == nullptr || kept->generation != m_generation) && std::ranges::find(m_wanted, entry) == m_wanted.end()) {
        m_wanted.push_back(entry);
        if (m_wanted.size() == 1) {
            QTimer::singleShot(0, this, &Excerpts::readWanted); // once the view has asked for all that it shows
        }
    }
    return kept != nullptr ? kept->excerpt : Excerpt();
}

QString Excerpts::keyOf(std::int64_t entry) const
{
    return toQString(m_dataset->entries.at(entry).id);
}

void Excerpts::readWanted()
{
    if (m_wanted.empty() || m_reader.isBusy()) {
        return;
    }
    using Read = std::vector<std::pair<std::int64_t, Excerpt>>;
    m_reader.run(
        [dataset = m_dataset, wanted = std::exchange(m_wanted, {})](const Job& job) {
            Read read;
            for (const std::int64_t entry : wanted) {
                job.throwIfStopped();
                try {
                    read.emplace_back(entry, excerptOf(dataset->textsOf(entry)));
                } catch (const Error&) { // the example's own card gives the reason
                    read.emplace_back(entry, Excerpt{.input = tr("Unreadable"), .target = tr("Unreadable")});
                }
            }
            return read;
        },
        [this](const Read& read) {
            for (const auto& [entry, excerpt] : read) {
                m_kept.insert(keyOf(entry), new Kept{.excerpt = excerpt, .generation = m_generation});
                std::erase(m_wanted, entry);
            }
            readWanted();
            Q_EMIT ready();
        });
}

} // namespace headroom
