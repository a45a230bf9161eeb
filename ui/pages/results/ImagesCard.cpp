#include "ui/pages/results/ImagesCard.h"

#include "core/Units.h"
#include "ui/itemmodels/ImageScoreModel.h"
#include "ui/pages/results/MaskComparison.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/Labels.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QStackedLayout>

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

constexpr int RowHeight = 26;
constexpr int ListWidth = 232;
constexpr int UsualOpacity = 70;

} // namespace

ImagesCard::ImagesCard(QWidget* parent)
    : Card(tr("Images"), parent)
    , m_model(new ImageScoreModel(this))
    , m_search(new QLineEdit)
    , m_order(new QComboBox)
    , m_table(new ScoreTable(m_model, 1, RowHeight))
    , m_comparison(new MaskComparison)
    , m_message(new EmptyState)
    , m_stack(new QStackedLayout)
{
    m_message->setObjectName("imagesMessage");
    body()->setContentsMargins(7, 0, 7, 7);
    body()->addLayout(makeToolbar());
    body()->addLayout(m_stack, 1);
    m_stack->addWidget(makeList());
    m_stack->addWidget(m_message);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        if (const ScoredImage* image = chosen()) {
            m_comparison->showImage(m_report, *image, m_examples);
        }
    });
}

QLayout* ImagesCard::makeToolbar()
{
    m_search->setObjectName("imageSearch");
    m_search->setAccessibleName(tr("Search the images by name"));
    m_search->addAction(theme::icon("search"), QLineEdit::LeadingPosition);
    m_search->setTextMargins(-8, 0, -4, 0); // the icon brings a margin of its own
    m_search->setFixedWidth(ListWidth - 8);
    m_order->setObjectName("imageOrder");
    m_order->setAccessibleName(tr("Sort the images"));
    m_order->addItems({tr("Worst first"), tr("Best first"), tr("As in the data")}); // as ImageOrder
    connect(m_order, &QComboBox::currentIndexChanged, this, [this] { arrange(); });
    connect(m_search, &QLineEdit::textChanged, this, [this] { arrange(); });

    auto* opacity = new QSlider(Qt::Horizontal);
    opacity->setObjectName("maskOpacity");
    opacity->setAccessibleName(tr("Opacity of the masks"));
    opacity->setRange(0, 100);
    opacity->setSingleStep(5);
    opacity->setFixedWidth(96);
    connect(opacity, &QSlider::valueChanged, this, [this](int percent) { m_comparison->setOpacity(percent / 100.0); });
    opacity->setValue(UsualOpacity);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 0);
    row->setSpacing(12);
    row->addWidget(m_search);
    row->addWidget(m_order);
    row->addStretch();
    row->addWidget(makeLabel(tr("Opacity"), TextRole::Note, ColorRole::SecondaryText));
    row->addWidget(opacity);
    return row;
}

QWidget* ImagesCard::makeList()
{
    m_table->setObjectName("images");
    m_table->setAccessibleName(tr("Validation images"));
    m_table->setFixedWidth(ListWidth);
    auto* list = new QWidget;
    auto* row = new QHBoxLayout(list);
    row->setContentsMargins(0, 0, 8, 0);
    row->setSpacing(12);
    row->addWidget(m_table);
    row->addWidget(m_comparison, 1);
    return list;
}

void ImagesCard::showReport(const QString& checkpoint, const std::filesystem::path& run,
                            std::shared_ptr<const MaskReport> report)
{
    const bool isSameRun = m_examples.run() == run;
    if (!isSameRun) {
        m_examples = RunExamples(run);
        m_comparison->clear();
    }
    m_report = std::move(report);
    setSubtitle(checkpoint);
    m_search->setPlaceholderText(tr("Search %1").arg(toQString(countOf(std::ssize(m_report->images), "image"))));
    arrange(isSameRun && chosen() != nullptr ? chosen()->row : -1);
}

void ImagesCard::arrange(std::int64_t wanted)
{
    if (!m_report) {
        return;
    }
    m_model->setImages(
        arrangeImages(*m_report, static_cast<ImageOrder>(m_order->currentIndex()), m_search->text().toStdString()));
    const std::vector<ScoredImage>& images = m_model->images();
    m_stack->setCurrentIndex(images.empty() ? 1 : 0);
    if (m_report->images.empty()) {
        m_message->showMessage("results", tr("No masks"), tr("None of the validation images could be read."));
    } else if (images.empty()) {
        m_message->showMessage("search", tr("Nothing matches"), tr("No image's name holds those words."));
    } else {
        const auto found = std::ranges::find(images, wanted, &ScoredImage::row);
        m_table->setCurrentIndex(
            m_model->index(found == images.end() ? 0 : static_cast<int>(found - images.begin()), 0));
        m_table->scrollTo(m_table->currentIndex());
    }
}

const ScoredImage* ImagesCard::chosen() const
{
    const QModelIndex current = m_table->currentIndex();
    return current.isValid() ? &m_model->images().at(current.row()) : nullptr;
}

} // namespace headroom
