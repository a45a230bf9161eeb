#include "tests/ui/ResultsDesk.h"

#include "ui/itemmodels/ScoreRoles.h"

#include <QHeaderView>
#include <QTest>

#include <algorithm>

namespace headroom::test {

ResultsDesk::ResultsDesk()
{
    page.resize(SmallestPage);
    page.show();
}

bool ResultsDesk::open(const QString& awaited)
{
    feed.open(run);
    return waitFor([&] { return isUsable(page, "export") && isUsable(page, awaited); });
}

QString ResultsDesk::row(const QString& name, int number) const
{
    const QAbstractItemModel* model = table(name).model();
    QStringList cells;
    for (int column = 0; column < model->columnCount(); ++column) {
        const QModelIndex cell = model->index(number, column);
        cells.append((cell.data().toString() + ' ' + cell.data(BadgeRole).toString()).trimmed());
    }
    return cells.join('|');
}

void ResultsDesk::clickCell(const QString& name, int number, int column) const
{
    const QTableView& view = table(name);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.visualRect(view.model()->index(number, column)).center());
}

void ResultsDesk::clickHeading(const QString& name, int column) const
{
    const QHeaderView* header = table(name).horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(column) + (header->sectionSize(column) / 2), 8});
}

bool ResultsDesk::says(const QString& words) const
{
    return std::ranges::any_of(page.findChildren<QLabel*>(), [&](const QLabel* label) {
        return label->isVisible() && label->text().contains(words);
    });
}

QStringList ResultsDesk::markup() const
{
    QStringList texts;
    for (const QWidget* widget : page.findChildren<QWidget*>()) {
        texts.append(widget->toolTip());
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->textFormat() != Qt::PlainText) {
            texts.append(label->text());
        }
        const auto* view = qobject_cast<const QAbstractItemView*>(widget);
        const QAbstractItemModel* model = view ? view->model() : nullptr;
        for (int cell = 0; model != nullptr && cell < model->rowCount() * model->columnCount(); ++cell) {
            texts.append(
                model->index(cell % model->rowCount(), cell / model->rowCount()).data(Qt::ToolTipRole).toString());
        }
    }
    return texts.filter("<b>");
}

void ResultsDesk::saveScreenshots(const QString& name)
{
    saveScreenshot(page, name + "-small");
    page.resize(1368, 872);
    saveScreenshot(page, name);
    page.resize(SmallestPage);
}

} // namespace headroom::test
