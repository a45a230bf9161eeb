#include "ui/pages/data/ExampleTexts.h"

#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/TextPane.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

#include <QVBoxLayout>

namespace headroom {
namespace {

QString withLanguage(const QString& title, const std::string& language)
{
    return language.empty() ? title : QString("%1 (%2)").arg(title, toQString(language));
}

} // namespace

ExampleTexts::ExampleTexts(const Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_input(new TextPane("input"))
    , m_target(new TextPane("target"))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addWidget(m_input, 1);
    column->addWidget(m_target, 1);
    connect(&draft, &Draft::outlineChanged, this, &ExampleTexts::load);
    clear();
}

void ExampleTexts::showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry)
{
    m_dataset = dataset;
    m_entry = entry;
    const TaskInfo& task = infoOf(dataset->task);
    m_input->setVisible(!task.hears);
    m_input->setTitle(withLanguage(inputTitle(task.kind), dataset->inputLanguage));
    m_target->setVisible(!task.classifies);
    m_target->setTitle(withLanguage(targetTitle(task.kind), dataset->targetLanguage));
    load();
}

void ExampleTexts::clear()
{
    m_loader.cancel();
    m_dataset.reset();
    for (TextPane* pane : {m_input, m_target}) {
        pane->setText({}, false);
        pane->hide();
    }
}

void ExampleTexts::showAsTokens(bool asTokens)
{
    m_input->showAsTokens(asTokens);
    m_target->showAsTokens(asTokens);
}

void ExampleTexts::load()
{
    if (!m_dataset || !m_dataset->texts) {
        return;
    }
    const TaskInfo task = infoOf(m_dataset->task);
    const std::optional<RunOutline>& outline = m_draft.outline();
    const TextRecipe recipe = outline && outline->task == task.kind ? outline->text : TextRecipe();
    m_loader.run(
        [dataset = m_dataset, entry = m_entry, task, recipe](const Job&) {
            const Texts texts = dataset->textsOf(entry);
            return std::pair(task.hears ? ShownText() : shownText(texts.input, TextSide::Source, recipe),
                             task.classifies ? ShownText() : shownText(texts.target, TextSide::Target, recipe));
        },
        [this, task](std::pair<ShownText, ShownText> shown) {
            m_input->setText(std::move(shown.first), false);
            m_target->setText(std::move(shown.second), task.hears);
        },
        [this](const Error& error) {
            m_input->showProblem(toQString(error.what()));
            m_target->showProblem(toQString(error.what()));
        });
}

} // namespace headroom
