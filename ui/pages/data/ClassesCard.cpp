#include "ui/pages/data/ClassesCard.h"

#include "core/Units.h"
#include "ui/images/PictureView.h"
#include "ui/pages/data/Ink.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <QListView>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace headroom {
namespace {

constexpr int RowHeight = 28;
constexpr int ImagesWidth = 48;

void paintStack(QPainter& painter, QRectF bar, const SplitCounts& counts, std::int64_t largest)
{
    const double width = bar.width();
    for (const Split split : {Split::Train, Split::Validation, Split::Unused}) {
        const std::int64_t count = counts.at(static_cast<std::size_t>(split));
        if (count > 0) {
            bar.setWidth(std::max(2.0, std::round(width * static_cast<double>(count) / static_cast<double>(largest))));
            painter.fillRect(bar.adjusted(0, 0, -1, 0), splitColor(split));
            bar.moveLeft(bar.right());
        }
    }
}

/// The swatch at the left and the share at the right. Returns the room between them.
QRect paintPixels(QPainter& painter, QRect room, const QModelIndex& index, const Ink& figure)
{
    constexpr int ShareWidth = 44;
    paintSwatch(painter, QRect(room.left(), room.center().y() - 4, 10, 10),
                index.data(Qt::DecorationRole).value<QColor>());
    figure.write(painter, room, formatShare(index.data(ClassCountModel::PixelShareRole).toDouble()), Qt::AlignRight);
    return room.adjusted(18, 0, -ShareWidth, 0);
}

class ClassDelegate : public QStyledItemDelegate {
public:
    explicit ClassDelegate(ClassCountModel* model)
        : QStyledItemDelegate(model)
        , m_model(model)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {0, RowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool chosen = option.state.testFlag(QStyle::State_Selected);
        const Ink name{.weight = chosen ? QFont::Medium : QFont::Normal};
        const Ink figure{
            .color = chosen ? ColorRole::Text : ColorRole::SecondaryText, .weight = name.weight, .figures = true};
        const SplitCounts& counts = m_model->countsAt(index.row());
        QRect room = option.rect.adjusted(8, 0, -8, 0);

        painter->save();
        paintItemState(*painter, option.rect, option.state);
        figure.write(*painter, room, toQString(formatCount(totalOf(counts))), Qt::AlignRight);
        room.setRight(room.right() - Ink{.figures = true}.width(toQString(formatCount(m_model->largestClass()))) - 12);
        if (index.data(ClassCountModel::PixelShareRole).isValid()) {
            room.setRight(std::min(room.right(), option.rect.right() - 8 - ImagesWidth));
            room = paintPixels(*painter, room, index, figure);
        } else if (ClassCountModel::labelAt(index.row())) {
            const int width = room.width() * 3 / 10;
            paintStack(*painter, QRectF(room.right() - width, room.center().y() - 2, width, 6), counts,
                       m_model->largestClass());
            room.setRight(room.right() - width - 6);
        }
        name.write(*painter, room, index.data().toString());
        painter->restore();
    }

private:
    const ClassCountModel* m_model;
};

} // namespace

ClassesCard::ClassesCard(QWidget* parent)
    : Card(tr("Classes"), parent)
    , m_model(new ClassCountModel(this))
    , m_list(new QListView)
    , m_captions(makeLabel(tr("pixels · images"), TextRole::Note, ColorRole::SecondaryText))
{
    addHeaderWidget(m_captions);
    m_list->setObjectName("classList");
    m_list->setAccessibleName(tr("Classes"));
    m_list->setModel(m_model);
    m_list->setItemDelegate(new ClassDelegate(m_model));
    m_list->setMinimumHeight(RowHeight);
    m_list->setUniformItemSizes(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    body()->setContentsMargins(7, 0, 7, 8);
    body()->addWidget(m_list);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { choose(index.row()); });
    // With a problem or the charts in view, "All classes" is current already.
    connect(m_list, &QListView::clicked, this, [this] { Q_EMIT classChosen(m_chosen); });
}

void ClassesCard::setDataset(const Dataset* dataset, const DataSummary& summary)
{
    const int scrolled = m_list->verticalScrollBar()->value();
    m_names = dataset != nullptr ? dataset->classes : std::vector<std::string>();
    const ImageData* images = dataset != nullptr ? dataset->images.get() : nullptr;
    m_model->setClasses(m_names, summary, images);
    const auto chosen = std::ranges::find(m_names, m_chosen.value_or(""));
    m_list->setCurrentIndex(
        m_model->index(chosen == m_names.end() ? 0 : static_cast<int>(chosen - m_names.begin()) + 1));
    m_list->verticalScrollBar()->setValue(scrolled);
    m_list->setVisible(dataset != nullptr);
    m_captions->setVisible(images != nullptr);
    const QString balance = images != nullptr ? QString() : m_model->balance();
    setSubtitle(dataset != nullptr ? balance : tr("still to be counted"));
    updateGeometry();
}

void ClassesCard::clearChoice()
{
    m_chosen.reset();
    m_list->setCurrentIndex(m_model->index(0));
}

void ClassesCard::choose(int row)
{
    const std::optional<int> label = ClassCountModel::labelAt(row);
    const std::optional<std::string> name = label ? std::optional(m_names.at(*label)) : std::nullopt;
    if (std::exchange(m_chosen, name) != name) {
        Q_EMIT classChosen(name);
    }
}

QSize ClassesCard::sizeHint() const
{
    const int listed = m_list->isHidden() ? 0 : m_list->sizeHint().height();
    return Card::sizeHint() + QSize(0, (RowHeight * std::min(m_model->rowCount(), 40)) - listed);
}

} // namespace headroom
