#pragma once

#include "ui/pages/configure/OptionForm.h"
#include "ui/state/Background.h"
#include "ui/widgets/Card.h"

class QMenu;

namespace headroom {

class ChoiceCard;
class Draft;

/// The presets as cards, each with what it comes to for the chosen model. The reference jobs that suit the task are in
/// a menu, and have a card only while chosen.
class PresetsCard : public Card {
    Q_OBJECT

public:
    explicit PresetsCard(const OptionForm& form, const Draft& draft, QWidget* parent = nullptr);

    void refresh();

Q_SIGNALS:
    void edited(const headroom::Options& options);

private:
    /// What the draft would be, with that card chosen.
    Options optionsOf(std::string_view name) const;
    void updateTimes();

    const OptionForm& m_form;
    const Draft& m_draft;
    std::vector<std::pair<std::string_view, ChoiceCard*>> m_cards;
    QMenu* m_jobs;
    Background m_timer;
};

} // namespace headroom
