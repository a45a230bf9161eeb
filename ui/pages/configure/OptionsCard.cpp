#include "ui/pages/configure/OptionsCard.h"

#include "ui/pages/configure/FoldButton.h"
#include "ui/pages/configure/OptionField.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"

#include <QGridLayout>

#include <algorithm>

namespace headroom {
namespace {

constexpr int Columns = 3;

} // namespace

OptionsCard::OptionsCard(const OptionForm& form, QWidget* parent)
    : Card(tr("Options"), parent)
    , m_form(form)
    , m_reset(makeLinkButton(tr("Reset to preset")))
{
    m_reset->setObjectName("resetToPreset");
    addHeaderWidget(m_reset);
    connect(m_reset, &QPushButton::clicked, this, &OptionsCard::reset);

    body()->setContentsMargins({});
    body()->setSpacing(0);
    auto* panel = new QWidget;
    body()->addWidget(panel);
    m_main = makeGrid(mainFields(), panel);
    for (const FormSection& section : formSections()) {
        addSection(section);
    }
    body()->addStretch(1);
}

void OptionsCard::refresh()
{
    fill(m_main, true);
    for (std::size_t index = 0; index < m_sections.size(); ++index) {
        const auto& [whole, fold, grid] = m_sections[index];
        whole->setVisible(fill(grid, false));
        fold->setTitle(formSections()[index].title(infoOf(m_form.task())));
        fold->setSummary(formSections()[index].summarize(m_form.resolved()));
    }
    m_reset->setEnabled(m_form.differsFromPreset() || !refusal().isEmpty());
}

bool OptionsCard::fill(const Grid& grid, bool isMain)
{
    int place = 0;
    for (OptionField* field : grid.fields) {
        const bool shown = isMainField(field->spec(), m_form.task()) == isMain && field->refresh();
        grid.layout->removeWidget(field);
        field->setVisible(shown);
        if (shown) {
            grid.layout->addWidget(field, place / Columns, place % Columns);
            ++place;
        } else {
            field->discardTyping(); // else a wrong value out of sight would hold up the start
        }
    }
    return place > 0;
}

void OptionsCard::commit()
{
    std::ranges::for_each(findChildren<OptionField*>(), &OptionField::commit);
}

QString OptionsCard::refusal() const
{
    const QList<OptionField*> fields = findChildren<OptionField*>();
    const auto refused = std::ranges::find_if(fields, &OptionField::isRefused);
    return refused == fields.end() ? QString() : tr("“%1” has a wrong value.").arg(toQString((*refused)->spec().label));
}

OptionsCard::Grid OptionsCard::makeGrid(const FieldList& specs, QWidget* panel)
{
    Grid grid{.layout = new QGridLayout(panel)};
    grid.layout->setContentsMargins(15, 0, 15, 18);
    grid.layout->setHorizontalSpacing(10);
    grid.layout->setVerticalSpacing(13);
    for (int column = 0; column < Columns; ++column) {
        grid.layout->setColumnStretch(column, 1);
    }
    for (const OptionSpec* spec : specs) {
        auto* field = new OptionField(*spec, m_form, panel);
        connect(field, &OptionField::edited, this, &OptionsCard::edited);
        connect(field, &OptionField::refusalChanged, this, [this] {
            m_reset->setEnabled(m_form.differsFromPreset() || !refusal().isEmpty());
            Q_EMIT refusalChanged();
        });
        grid.fields.push_back(field);
    }
    return grid;
}

void OptionsCard::addSection(const FormSection& section)
{
    auto* fold = new FoldButton;
    fold->setObjectName("section-" + section.name);
    auto* whole = new QWidget;
    auto* panel = new QWidget;
    body()->addWidget(whole);
    auto* column = new QVBoxLayout(whole);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeDivider());
    column->addWidget(fold);
    column->addWidget(panel);
    panel->hide();
    connect(fold, &FoldButton::toggled, this, [this, panel](bool open) {
        panel->setVisible(open);
        if (open) {
            Q_EMIT unfolded(panel);
        }
    });
    m_sections.push_back({.whole = whole, .fold = fold, .grid = makeGrid(section.fields, panel)});
}

void OptionsCard::reset()
{
    std::ranges::for_each(findChildren<OptionField*>(), &OptionField::discardTyping);
    Q_EMIT edited(m_form.withoutEdits());
}

} // namespace headroom
