#include "ui/pages/configure/ModelsCard.h"

#include "core/RunFile.h"
#include "core/Units.h"
#include "hub/Hub.h"
#include "ui/pages/configure/ChoiceCard.h"
#include "ui/pages/configure/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/state/Suitability.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"

#include <QFileDialog>
#include <QLineEdit>

namespace headroom {
namespace {

constexpr const char* ModelProperty = "model";

QString describeSize(std::int64_t parameters, bool briefly = false)
{
    const std::int64_t bytes = parameters * std::int64_t{sizeof(float)};
    return (briefly ? ModelsCard::tr("%1 · %2") : ModelsCard::tr("%1 parameters · %2"))
        .arg(parameterText(parameters), toQString(formatBytes(bytes)));
}

/// One that would serve, and has no card.
QString exampleName(TaskKind task)
{
    if (infoOf(task).segments) {
        return "nvidia/mit-b1";
    }
    if (infoOf(task).hears) {
        return infoOf(task).classifies ? "microsoft/resnet-18" : "openai/whisper-base";
    }
    return infoOf(task).classifies ? "openai-community/gpt2" : "google/flan-t5-small";
}

/// "model-ast" for the first of its kind, and else "model-mit-b2".
QString objectNameOf(const CatalogModel& model)
{
    const bool isFirst = std::ranges::find(modelCatalog(), model.kind, &CatalogModel::kind)->name == model.name;
    return "model-" + toQString(isFirst ? model.kind : model.name).section(u'/', -1);
}

} // namespace

ModelsCard::ModelsCard(const Draft& draft, QWidget* parent)
    : Card(tr("Model"), parent)
    , m_draft(draft)
    , m_other(new ChoiceCard)
    , m_name(new QLineEdit)
    , m_entry(makeEntry())
{
    QPushButton* another = makeLinkButton(tr("Another model…"));
    another->setObjectName("anotherModel");
    addHeaderWidget(another);
    connect(another, &QPushButton::clicked, this, [this] {
        m_entry->setVisible(m_entry->isHidden());
        m_name->setFocus();
    });

    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    body()->setSpacing(10);
    body()->addWidget(m_entry);
    body()->addLayout(row);
    for (const CatalogModel& model : modelCatalog()) {
        row->addWidget(addOffer(model), 1);
    }
    body()->addWidget(m_other);
    m_entry->hide();
    m_other->hide();
    m_other->setObjectName("model-other");
    m_group.addButton(m_other);
    connect(&m_group, &QButtonGroup::buttonToggled, this, [this](const QAbstractButton* card, bool checked) {
        const QString model = card->property(ModelProperty).toString();
        if (checked && model.toStdString() != m_draft.model()) {
            Q_EMIT modelChosen(model);
        }
    });
    connect(&draft, &Draft::optionsChanged, this, &ModelsCard::refresh);
    connect(&draft, &Draft::outlineChanged, this, &ModelsCard::refresh);
    refresh();
}

void ModelsCard::showEvent(QShowEvent* event)
{
    Card::showEvent(event);
    checkDownloads();
}

ChoiceCard* ModelsCard::addOffer(const CatalogModel& model)
{
    const Offer offer{.card = new ChoiceCard(toQString(model.title)),
                      .icon = new IconLabel({}, 14),
                      .availability = makeLabel({}, TextRole::Note, ColorRole::SecondaryText)};
    offer.card->setObjectName(objectNameOf(model));
    offer.card->setProperty(ModelProperty, toQString(model.name));
    offer.card->setToolTip(toQString(model.name));
    QLabel* suits = makeParagraph(toQString(model.suits), TextRole::Note);
    suits->setAlignment(Qt::AlignTop);
    suits->setContentsMargins(0, 6, 0, 8);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(0, 4, 0, 0);
    footer->setSpacing(6);
    footer->addWidget(offer.icon);
    footer->addWidget(offer.availability, 1);
    offer.card->body()->addWidget(suits, 1);
    offer.card->body()->addWidget(makeDivider());
    offer.card->body()->addLayout(footer);

    m_group.addButton(offer.card);
    m_offers.push_back(offer);
    return offer.card;
}

QWidget* ModelsCard::makeEntry()
{
    m_name->setObjectName("modelName");
    m_name->setAccessibleName(tr("Hub name or model folder"));
    QPushButton* browse = makeButton(tr("Folder…"), "folder");
    QPushButton* use = makeButton(tr("Use"));
    connect(m_name, &QLineEdit::returnPressed, this, [this] { choose(m_name->text()); });
    connect(use, &QPushButton::clicked, this, [this] { choose(m_name->text()); });
    connect(browse, &QPushButton::clicked, this,
            [this] { choose(QFileDialog::getExistingDirectory(this, tr("Choose a model folder"))); });

    auto* entry = new QWidget;
    auto* row = new QHBoxLayout(entry);
    row->setContentsMargins({});
    row->setSpacing(8);
    row->addWidget(m_name, 1);
    row->addWidget(browse);
    row->addWidget(use);
    return entry;
}

void ModelsCard::choose(const QString& model)
{
    if (model.trimmed().isEmpty()) {
        return;
    }
    const Options named{{"model", model.trimmed().toStdString()}};
    Q_EMIT modelChosen(toQString(withAbsolutePaths(named, std::filesystem::current_path()).text("model")));
    m_group.checkedButton()->setFocus();
    m_entry->hide();
}

void ModelsCard::showOffers(TaskKind task)
{
    setSubtitle(tr("for %1").arg(toQString(infoOf(task).title).toLower()));
    m_name->setPlaceholderText(tr("A Hub name such as %1, a model folder or a run folder").arg(exampleName(task)));
    const auto suits = [task](const CatalogModel& model) { return modelSuits(model, task); };
    const bool isTight = std::ranges::count_if(modelCatalog(), suits) > 3;
    for (std::size_t index = 0; index < m_offers.size(); ++index) {
        const CatalogModel& model = modelCatalog()[index];
        m_offers[index].card->setVisible(suits(model));
        m_offers[index].card->setDetail(describeSize(model.parameters, isTight));
    }
    m_other->hide();
}

void ModelsCard::refresh()
{
    if (const TaskKind task = m_draft.task(); std::exchange(m_task, task) != task) {
        showOffers(task);
    }
    const std::string model = m_draft.model();
    if (const CatalogModel* known = findCatalogModel(model); known != nullptr && modelSuits(*known, m_draft.task())) {
        m_offers.at(known - modelCatalog().data()).card->setChecked(true);
        return;
    }
    m_other->setProperty(ModelProperty, toQString(model));
    m_other->setTitle(displayPath(model));
    if (const std::optional<RunOutline>& outline = m_draft.outline()) {
        m_other->setDetail(toQString(outline->modelTitle) + " · " + describeSize(outline->parameters));
    } else {
        m_other->setDetail(m_draft.obstacle());
    }
    m_other->show();
    m_other->setChecked(true);
}

void ModelsCard::checkDownloads()
{
    m_downloadCheck.run(
        [](const Job&) {
            std::vector<bool> atHand;
            for (const CatalogModel& model : modelCatalog()) {
                atHand.push_back(!model.pretrained || cachedModel(model.name, ModelFiles::Weights).has_value());
            }
            return atHand;
        },
        [this](const std::vector<bool>& atHand) {
            for (std::size_t index = 0; index < m_offers.size(); ++index) {
                const QString present = modelCatalog()[index].pretrained ? tr("Downloaded") : tr("Built in");
                m_offers[index].availability->setText(atHand[index] ? present : tr("Downloads at start"));
                m_offers[index].icon->setIcon(atHand[index] ? theme::icon(Severity::Good) : theme::icon("download"));
            }
        });
}

} // namespace headroom
