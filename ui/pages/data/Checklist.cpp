#include "ui/pages/data/Checklist.h"

#include <QListWidget>
#include <QMenu>
#include <QWidgetAction>

#include <algorithm>

namespace headroom {

void popUp(const Checklist& checklist, QWidget* anchor, const std::function<void(const QList<int>&)>& onChange)
{
    constexpr int RowHeight = 26;
    auto* list = new QListWidget;
    list->setObjectName(checklist.objectName);
    list->setAccessibleName(checklist.accessibleName);
    list->setUniformItemSizes(true);
    list->setFixedSize(std::max(anchor->width(), 140),
                       RowHeight * std::min(10, static_cast<int>(checklist.items.size())));
    for (const auto& [text, ticked] : checklist.items) {
        auto* item = new QListWidgetItem(text, list);
        item->setSizeHint({0, RowHeight});
        item->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
    }

    auto* menu = new QMenu(anchor);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(list);
    menu->addAction(holder);
    QObject::connect(list, &QListWidget::itemChanged, anchor, [list, onChange] {
        QList<int> ticked;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                ticked.append(row);
            }
        }
        onChange(ticked);
    });
    menu->popup(anchor->mapToGlobal(QPoint(0, anchor->height() + 2)));
    list->setFocus();
}

} // namespace headroom
