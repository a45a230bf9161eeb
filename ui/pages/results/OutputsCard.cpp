#include "ui/pages/results/OutputsCard.h"

#include "core/Units.h"
#include "ui/pages/results/OutputDetail.h"
#include "ui/pages/results/OutputMarks.h"
#include "ui/pages/results/OutputTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/EmptyState.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStackedLayout>

#include <utility>

namespace headroom {

OutputsCard::OutputsCard(QWidget* parent)
    : Card(tr("Outputs"), parent)
    , m_model(new OutputModel(this))
    , m_search(new QLineEdit)
    , m_note(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_table(new OutputTable(m_model))
    , m_detail(new OutputDetail(m_model))
    , m_message(new EmptyState)
    , m_stack(new QStackedLayout)
{
    addHeaderWidget(new MarkKey(OutputModel::ReferenceColumn, tr("missed")));
    addHeaderWidget(new MarkKey(OutputModel::OutputColumn, tr("wrong or added")));
    m_message->setObjectName("outputsMessage");
    body()->setContentsMargins(7, 0, 7, 7);
    body()->addLayout(makeToolbar());
    body()->addLayout(m_stack, 1);
    m_stack->addWidget(makeList());
    m_stack->addWidget(m_message);

    const auto showChosen = [this] { m_detail->showRow(m_table->currentIndex().row()); };
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, showChosen);
    connect(m_model, &OutputModel::dataChanged, this, showChosen);
    connect(m_model, &OutputModel::arranged, this, &OutputsCard::showArranged);
    connect(m_model, &OutputModel::failed, this, [this](const QString& message) {
        showMessage("error", tr("The outputs cannot be read"), message, ColorRole::Error);
    });
}

QLayout* OutputsCard::makeToolbar()
{
    m_search->setObjectName("outputSearch");
    m_search->setAccessibleName(tr("Search the outputs"));
    m_search->addAction(theme::icon("search"), QLineEdit::LeadingPosition);
    m_search->setTextMargins(-8, 0, -4, 0); // the icon brings a margin of its own
    m_note->setObjectName("outputsNote");
    m_note->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* order = new QComboBox;
    order->setObjectName("outputOrder");
    order->setAccessibleName(tr("Sort the outputs"));
    order->addItems({tr("Worst first"), tr("Best first"), tr("Cut off first"), tr("As in the data")}); // as OutputOrder
    connect(order, &QComboBox::currentIndexChanged, m_model,
            [this](int index) { m_model->setOrder(static_cast<OutputOrder>(index)); });
    connect(m_search, &QLineEdit::textChanged, m_model, &OutputModel::setSearch);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 0);
    row->setSpacing(8);
    row->addWidget(m_search, 1);
    row->addWidget(order);
    row->addWidget(m_note, 1);
    return row;
}

QWidget* OutputsCard::makeList()
{
    m_table->setObjectName("outputs");
    m_table->setAccessibleName(tr("Outputs beside their references"));
    m_detail->setObjectName("outputDetail");
    m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addWidget(m_table, 3);
    column->addWidget(m_detail, 1);
    return list;
}

void OutputsCard::showReport(const QString& checkpoint, OutputReport report)
{
    const std::int64_t total = std::ssize(report.outputs);
    QString facts =
        tr("%1 · %2 of %3 exact").arg(checkpoint, toQString(formatCount(report.exact)), toQString(formatCount(total)));
    if (report.cutOff > 0) {
        facts += tr(" · %1 cut off").arg(toQString(formatCount(report.cutOff)));
    }
    setSubtitle(facts);
    m_search->setPlaceholderText(tr("Search %1").arg(toQString(countOf(total, infoOf(report.task).noun))));
    m_standingNote = report.reader.isNormalized() ? tr("Case and punctuation do not count") : QString();
    m_model->setReport(std::make_shared<const OutputReport>(std::move(report)));
}

void OutputsCard::showArranged()
{
    const bool searching = !m_search->text().trimmed().isEmpty();
    m_note->setText(searching ? toQString(countOf(m_model->rowCount(), "match", "matches")) : m_standingNote);
    if (m_model->rowCount() > 0) {
        m_stack->setCurrentIndex(0);
        m_table->setCurrentIndex(m_model->index(0, 0));
        m_table->scrollToTop();
    } else if (searching) {
        showMessage("search", tr("Nothing matches"), tr("No name, input, reference or output holds those words."),
                    ColorRole::Accent);
    } else {
        showMessage("results", tr("No outputs"), tr("None of the validation examples could be read."),
                    ColorRole::Accent);
    }
}

void OutputsCard::showMessage(const QString& icon, const QString& title, const QString& text, ColorRole tint)
{
    m_message->showMessage(icon, title, text, tint);
    m_stack->setCurrentWidget(m_message);
}

} // namespace headroom
