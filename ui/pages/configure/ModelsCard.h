#pragma once

#include "core/ModelCatalog.h"
#include "ui/state/Background.h"
#include "ui/widgets/Card.h"

#include <QButtonGroup>

#include <optional>

class QLabel;
class QLineEdit;

namespace headroom {

class ChoiceCard;
class Draft;
class IconLabel;

/// The catalog's models for the draft's task as cards, and a way to name any other.
class ModelsCard : public Card {
    Q_OBJECT

public:
    explicit ModelsCard(const Draft& draft, QWidget* parent = nullptr);

Q_SIGNALS:
    void modelChosen(const QString& model);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// A card of the catalog, and its line on whether the weights are at hand.
    struct Offer {
        ChoiceCard* card;
        IconLabel* icon;
        QLabel* availability;
    };

    ChoiceCard* addOffer(const CatalogModel& model);
    QWidget* makeEntry();
    void choose(const QString& model);
    void showOffers(TaskKind task);
    void refresh();
    void checkDownloads();

    const Draft& m_draft;
    QButtonGroup m_group;
    std::vector<Offer> m_offers;    ///< in the catalog's order
    std::optional<TaskKind> m_task; ///< that they were last shown for
    ChoiceCard* m_other;
    QLineEdit* m_name;
    QWidget* m_entry;
    Background m_downloadCheck;
};

} // namespace headroom
