#include "ui/pages/data/SourcesDialog.h"

#include "core/DataSources.h"
#include "core/Error.h"
#include "core/HubAddress.h"
#include "core/OptionTable.h"
#include "system/Folders.h"
#include "ui/pages/data/DataDialogs.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"

#include <QLineEdit>
#include <QScrollArea>
#include <QVBoxLayout>

#include <algorithm>

namespace headroom {
namespace {

constexpr int FieldWidth = 112;
constexpr int RowHeight = 38;

/// Throws BadInput for text that names no source.
Json sourceAt(const QString& typed)
{
    const std::string text = typed.trimmed().toStdString();
    if (text.starts_with("~/")) {
        return {{"path", (homeFolder() / text.substr(2)).string()}};
    }
    if (text.starts_with('/') || text == DemoSource) {
        return {{"path", text}};
    }
    if (const std::optional<Json> source = hubSource(text)) {
        return *source;
    }
    throw badInput("“{}” is not a source. Expected OWNER/NAME, a data set's address on huggingface.co, or a path that "
                   "starts with / or ~/.",
                   text);
}

QLineEdit* makeField(const QString& name, int row, const QString& placeholder, const Json& value)
{
    auto* field = new QLineEdit(toQString(value.is_string() ? value.get<std::string>() : toText(value)));
    field->setObjectName(QString("source%1%2").arg(name).arg(row));
    field->setAccessibleName(SourcesDialog::tr("%1 of source %2").arg(name).arg(row));
    field->setPlaceholderText(placeholder);
    if (const OptionSpec* spec = findOption(name.toLower().toStdString())) {
        field->setToolTip(plainToolTip(toQString(spec->help)));
        field->setFixedWidth(FieldWidth);
    }
    return field;
}

QLayout* makeCaptions()
{
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(makeLabel(SourcesDialog::tr("Hub name or path"), TextRole::Note, ColorRole::SecondaryText), 1);
    for (const QString& text : {SourcesDialog::tr("Subset"), SourcesDialog::tr("Label"), SourcesDialog::tr("Take")}) {
        QLabel* caption = makeLabel(text, TextRole::Note, ColorRole::SecondaryText);
        caption->setFixedWidth(FieldWidth);
        row->addWidget(caption);
    }
    row->addSpacing(36);
    return row;
}

} // namespace

SourcesDialog::SourcesDialog(const Json& sources, QWidget* parent)
    : QDialog(parent)
    , m_list(new QVBoxLayout)
    , m_refusal(makeParagraph({}, TextRole::Note, ColorRole::Error))
    , m_confirm(makePrimaryButton(tr("Open"), "arrow-right"))
{
    setObjectName("sourcesDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(sources.empty() ? tr("Open from the Hub") : tr("Sources"));
    setMinimumWidth(820);
    m_refusal->setObjectName("sourcesRefusal");
    m_refusal->setMinimumHeight(2 * m_refusal->fontMetrics().lineSpacing()); // so that the rows never jump

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSpacing(8);
    column->addWidget(makeLabel(windowTitle(), TextRole::Title));
    column->addWidget(makeParagraph(tr("Sources are read as one. A label makes all of a source one class. The Hub is "
                                       "streamed, only as far as needed."),
                                    TextRole::Body, ColorRole::SecondaryText));
    column->addSpacing(8);
    column->addLayout(makeCaptions());
    column->addWidget(makeList(), 1);
    column->addWidget(m_refusal);
    column->addLayout(makeButtons());

    for (const Json& source : sources.empty() ? Json::array({Json::object()}) : sources) {
        addRow(source);
    }
}

QWidget* SourcesDialog::makeList()
{
    auto* rows = new QWidget;
    rows->setLayout(m_list);
    m_list->setContentsMargins({});
    m_list->setSpacing(0);
    m_list->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(rows);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setMinimumHeight(4 * RowHeight);
    return scroll;
}

QLayout* SourcesDialog::makeButtons()
{
    auto* row = new QHBoxLayout;
    const auto add = [&](QPushButton* button, const char* name, auto act) {
        button->setObjectName(name);
        button->setAutoDefault(false);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, act);
    };
    add(makeButton(tr("Add from the Hub"), "download"), "addHubSource", [this] { addRow(Json::object()); });
    add(makeButton(tr("Add a folder…"), "folder"), "addFolderSource", [this] { addPicked(false); });
    add(makeButton(tr("Add files…"), "list"), "addFileSource", [this] { addPicked(true); });
    row->addStretch();
    add(makeButton(tr("Cancel")), "cancelSources", [this] { reject(); });
    add(m_confirm, "confirmSources", [this] { confirm(); });
    m_confirm->setDefault(true);
    return row;
}

void SourcesDialog::addRow(const Json& source)
{
    const int number = ++m_rowsMade;
    const auto valueOf = [&](std::string_view name) { return memberOr(source, name, Json("")); };
    const Row row{.widget = new QWidget,
                  .path = makeField("Path", number, tr("OWNER/NAME, or its page's address"), valueOf("path")),
                  .subset = makeField("Subset", number, tr("default"), valueOf("subset")),
                  .label = makeField("Label", number, tr("its own"), valueOf("label")),
                  .take = makeField("Take", number, tr("all"), valueOf("take")),
                  .source = source};
    QToolButton* remove = makeIconButton("close", tr("Remove source %1").arg(number));
    remove->setObjectName(QString("removeSource%1").arg(number));
    remove->setAutoRaise(true);
    connect(remove, &QToolButton::clicked, this, [this, widget = row.widget] { removeRow(widget); });

    auto* line = new QHBoxLayout(row.widget);
    line->setContentsMargins({});
    line->setSpacing(8);
    row.widget->setFixedHeight(RowHeight);
    m_list->insertWidget(m_list->count() - 1, row.widget);
    QWidget* before = m_rows.empty() ? nullptr : m_rows.back().widget->findChild<QToolButton*>();
    for (QWidget* field : std::initializer_list<QWidget*>{row.path, row.subset, row.label, row.take, remove}) {
        line->addWidget(field);
        if (before != nullptr) {
            setTabOrder(before, field);
        }
        before = field;
    }
    for (const QLineEdit* field : {row.path, row.take}) {
        connect(field, &QLineEdit::textChanged, this, &SourcesDialog::showRows);
    }
    m_rows.push_back(row);
    row.widget->show(); // at once, so that it can take the focus
    row.path->setFocus();
    showRows();
}

void SourcesDialog::addPicked(bool files)
{
    pickData(this, files, [this](const QStringList& paths) {
        if (!m_rows.empty() && m_rows.back().path->text().isEmpty()) {
            removeRow(m_rows.back().widget);
        }
        for (const QString& path : paths) {
            addRow({{"path", path.toStdString()}});
        }
    });
}

void SourcesDialog::removeRow(const QWidget* widget)
{
    const auto row = std::ranges::find(m_rows, widget, &Row::widget);
    row->widget->hide();
    row->widget->deleteLater();
    m_rows.erase(row);
    showRows();
}

void SourcesDialog::showRows()
{
    m_refusal->clear();
    m_confirm->setEnabled(
        std::ranges::any_of(m_rows, [](const Row& row) { return !row.path->text().trimmed().isEmpty(); }));
}

void SourcesDialog::confirm()
{
    Json sources = Json::array();
    try {
        for (const Row& row : m_rows) {
            if (row.path->text().trimmed().isEmpty()) {
                continue;
            }
            Json source = row.source;
            source["subset"] = row.subset->text().trimmed().toStdString();
            source["label"] = row.label->text().trimmed().toStdString();
            source["take"] = row.take->text().trimmed().toStdString();
            if (row.path->text().toStdString() != memberOr(source, "path", std::string())) {
                const Json named = sourceAt(row.path->text());
                source["path"] = named.at("path");
                if (row.subset->text().trimmed().isEmpty()) {
                    source["subset"] = memberOr(named, "subset", Json());
                }
            }
            sources.push_back(std::move(source));
        }
        sources = toSources(sources);
    } catch (const Error& error) {
        m_refusal->setText(toQString(error.what()));
        return;
    }
    Q_EMIT sourcesChosen(sources);
    accept();
}

} // namespace headroom
