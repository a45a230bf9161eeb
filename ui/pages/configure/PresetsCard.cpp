#include "ui/pages/configure/PresetsCard.h"

#include "core/Presets.h"
#include "core/Units.h"
#include "ui/pages/configure/ChoiceCard.h"
#include "ui/pages/configure/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/state/Suitability.h"
#include "ui/widgets/Buttons.h"

#include <QMenu>

namespace headroom {

PresetsCard::PresetsCard(const OptionForm& form, const Draft& draft, QWidget* parent)
    : Card(tr("Preset"), parent)
    , m_form(form)
    , m_draft(draft)
    , m_jobs(new QMenu(this))
{
    QPushButton* jobs = makeLinkButton(tr("A reference job…"));
    jobs->setObjectName("referenceJobs");
    addHeaderWidget(jobs);
    connect(jobs, &QPushButton::clicked, this,
            [this, jobs] { m_jobs->popup(jobs->mapToGlobal(jobs->rect().bottomLeft())); });

    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    body()->addLayout(row);
    for (const std::string_view name : optionSpec("preset").choices) {
        auto* card = new ChoiceCard(choiceText("preset", name));
        card->setObjectName("preset-" + toQString(name));
        connect(card, &ChoiceCard::toggled, this, [this, name](bool checked) {
            if (checked && name != m_form.resolved().text("preset")) {
                Q_EMIT edited(m_form.withPreset(name));
            }
        });
        row->addWidget(card, 1);
        m_cards.emplace_back(name, card);
        if (isJobPreset(name)) {
            m_jobs->addAction(choiceText("preset", name), card, [card] { card->setChecked(true); })
                ->setData(toQString(name));
        }
    }
}

void PresetsCard::refresh()
{
    for (const auto& [name, card] : m_cards) {
        card->setDetail(toQString(describeTraining(m_form.resolve(optionsOf(name)))));
        if (name == m_form.resolved().text("preset")) {
            card->setChecked(true);
        }
        card->setVisible(card->isChecked() || !isJobPreset(name));
    }
    for (QAction* job : m_jobs->actions()) {
        job->setVisible(choiceSuits("preset", job->data().toString().toStdString(), m_form.task(), {}));
    }
    updateTimes();
    setSubtitle(m_form.differsFromPreset() ? tr("with your changes") : QString());
}

Options PresetsCard::optionsOf(std::string_view name) const
{
    return name == m_form.resolved().text("preset") ? m_draft.options() : m_form.withPreset(name);
}

void PresetsCard::updateTimes()
{
    std::vector<Options> choices;
    for (const auto& [name, card] : m_cards) {
        if (!m_draft.outline()) {
            card->setFigure({});
        } else if (!card->isHidden()) {
            choices.push_back(optionsOf(name));
        }
    }
    m_timer.run(
        [choices, outline = m_draft.outliner()](const Job& job) {
            std::map<std::string, double, std::less<>> seconds;
            for (const Options& options : choices) {
                seconds[options.text("preset")] = outline(options, job, Offers::None).forecast.seconds;
            }
            return seconds;
        },
        [this](const std::map<std::string, double, std::less<>>& seconds) {
            for (const auto& [name, card] : m_cards) {
                const auto found = seconds.find(name);
                card->setFigure(found == seconds.end() ? QString() : toQString(formatEstimate(found->second)));
            }
        });
}

} // namespace headroom
