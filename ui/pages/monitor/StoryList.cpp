#include "ui/pages/monitor/StoryList.h"

#include "ui/theme/Theme.h"

#include <QAbstractItemDelegate>
#include <QHash>
#include <QPainter>
#include <QScrollBar>
#include <QTextLayout>

#include <cmath>
#include <utility>

namespace headroom {
namespace {

constexpr int Padding = 10;
constexpr int SideMargin = 8;
constexpr int IconSide = 16;
constexpr int TextIndent = SideMargin + IconSide + 8;
constexpr int TimeWidth = 46;

/// Text that wraps, even inside a long path.
class Paragraph {
public:
    Paragraph(QString text, const QFont& font, int width)
        : m_layout(text.replace('\n', QChar::LineSeparator), font)
    {
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        m_layout.setTextOption(wrapping);
        m_layout.beginLayout();
        for (QTextLine line = m_layout.createLine(); line.isValid() && !text.isEmpty(); line = m_layout.createLine()) {
            line.setLineWidth(width);
            line.setPosition(QPointF(0, m_height));
            m_height += static_cast<int>(std::ceil(line.height())) + 2;
        }
        m_layout.endLayout();
    }

    int height() const { return m_height; }

    void draw(QPainter* painter, const QPoint& topLeft, ColorRole color) const
    {
        painter->setPen(theme::color(color));
        m_layout.draw(painter, topLeft);
    }

private:
    QTextLayout m_layout;
    int m_height = 0;
};

class EntryDelegate : public QAbstractItemDelegate {
public:
    explicit EntryDelegate(QListView* view)
        : QAbstractItemDelegate(view)
        , m_view(view)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        // The view asks for every row whenever one is added, and laying out text is slow.
        const int width = m_view->viewport()->width();
        if (std::exchange(m_width, width) != width || m_heights.size() / 2 > index.model()->rowCount()) {
            m_heights.clear();
        }
        int& height = m_heights[{index.data().toString(), index.data(Qt::AccessibleDescriptionRole).toString()}];
        if (height == 0) {
            height = titleOf(index).height() + detailOf(index).height() + 2 * Padding;
        }
        return {width, height};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect& rect = option.rect;
        painter->save();
        painter->fillRect(rect.left() + SideMargin, rect.top(), rect.width() - 2 * SideMargin, 1,
                          theme::color(ColorRole::Divider));
        const bool pointedAt = m_view->hasMouseTracking() && option.state.testFlag(QStyle::State_MouseOver);
        if (pointedAt || option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(theme::color(ColorRole::Selection));
            painter->drawRoundedRect(rect.adjusted(0, 3, 0, -2), 6, 6);
        }

        const QRect firstLine(rect.left() + SideMargin, rect.top() + Padding + 1, rect.width() - 2 * SideMargin,
                              IconSide);
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, QRect(firstLine.topLeft(), QSize(IconSide, IconSide)));
        painter->setFont(theme::tabular(theme::font(TextRole::Caption)));
        painter->setPen(theme::color(ColorRole::SecondaryText));
        painter->drawText(firstLine, Qt::AlignRight | Qt::AlignVCenter, index.data(StoryModel::TimeRole).toString());

        const Paragraph title = titleOf(index);
        const QPoint corner(rect.left() + TextIndent, firstLine.top());
        title.draw(painter, corner, ColorRole::Text);
        detailOf(index).draw(painter, corner + QPoint(0, title.height() + 1), ColorRole::SecondaryText);
        painter->restore();
    }

private:
    int textWidth() const { return m_view->viewport()->width() - TextIndent - SideMargin; }

    Paragraph titleOf(const QModelIndex& index) const
    {
        QFont font = theme::font(TextRole::Body);
        font.setWeight(QFont::Medium);
        return {index.data().toString(), font, textWidth() - TimeWidth};
    }

    Paragraph detailOf(const QModelIndex& index) const
    {
        return {index.data(Qt::AccessibleDescriptionRole).toString(), theme::font(TextRole::Note), textWidth()};
    }

    const QListView* m_view;
    mutable int m_width = 0;
    mutable QHash<std::pair<QString, QString>, int> m_heights; ///< by title and detail, at that width
};

} // namespace

StoryList::StoryList(QWidget* parent)
    : QListView(parent)
    , m_model(new StoryModel(this))
{
    setModel(m_model);
    setItemDelegate(new EntryDelegate(this));
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setResizeMode(Adjust);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    verticalScrollBar()->setSingleStep(2 * Padding);
}

void StoryList::setStory(std::vector<StoryEntry> story)
{
    m_model->setStory(std::move(story));
}

} // namespace headroom
