#include "ui/pages/data/TextCard.h"

#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/ExampleHeading.h"
#include "ui/pages/data/ExampleTexts.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Strings.h"

namespace headroom {

TextCard::TextCard(const Draft& draft, QWidget* parent)
    : Card({}, parent)
    , m_heading(new ExampleHeading("text", draft))
    , m_texts(new ExampleTexts(draft))
{
    setAccessibleName(tr("Selected example"));
    m_texts->setContentsMargins(15, 4, 15, 15);
    body()->setContentsMargins({});
    body()->setSpacing(0);
    body()->addWidget(m_heading);
    body()->addWidget(m_texts, 1);
    connect(m_heading, &ExampleHeading::viewChanged, this,
            [this] { m_texts->showAsTokens(m_heading->showsModelInput()); });
}

void TextCard::showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry)
{
    const Entry& shown = dataset->entries.at(entry);
    const QString noun = capitalized(toQString(infoOf(dataset->task).noun));
    const QString file = toQString(shown.file());
    m_heading->setText(noun + u' ' + toQString(shown.id).mid(file.size()),
                       exampleFacts(shown, classNameOf(*dataset, shown)) + u" · " + file);
    m_texts->showEntry(dataset, entry);
}

void TextCard::clear()
{
    m_heading->setText({}, {});
    m_texts->clear();
}

} // namespace headroom
