#pragma once

#include <QList>
#include <QString>

#include <functional>

class QWidget;

namespace headroom {

struct Checklist {
    struct Item {
        QString text;
        bool ticked = false;
    };

    QString objectName;
    QString accessibleName;
    QList<Item> items;
};

/// Opens under `anchor`, and stays open while items are ticked. `onChange` gets the places of all the ticked ones.
void popUp(const Checklist& checklist, QWidget* anchor, const std::function<void(const QList<int>&)>& onChange);

} // namespace headroom
