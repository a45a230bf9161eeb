#include "ui/pages/results/ExportDialog.h"

#include "runs/RunStory.h"
#include "system/Folders.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QVBoxLayout>

namespace fs = std::filesystem;

namespace headroom {
namespace {

QString describeExport(TaskKind task)
{
    const TaskInfo& info = infoOf(task);
    const QString other = info.segments ? ExportDialog::tr("image processor") : ExportDialog::tr("audio settings");
    return ExportDialog::tr("The model and its %1 become a Hugging Face folder, with a model card. Headroom and "
                            "Transformers both load it. The run stays as it is.")
        .arg(info.hasTexts() ? ExportDialog::tr("tokenizer") : other);
}

QString usageHint(TaskKind task)
{
    switch (task) {
    case TaskKind::AudioClassification:
        return ExportDialog::tr("To classify a clip: headroom predict FOLDER CLIP.wav");
    case TaskKind::SpeechRecognition:
        return ExportDialog::tr("To transcribe a clip: headroom predict FOLDER CLIP.wav");
    case TaskKind::TextClassification:
        return ExportDialog::tr(R"(To classify a text: headroom predict FOLDER --text "YOUR TEXT")");
    case TaskKind::ImageSegmentation:
        return ExportDialog::tr("To segment an image: headroom predict FOLDER IMAGE.png --to MASKS");
    case TaskKind::TextToText:
        break;
    }
    return ExportDialog::tr(R"(To have it write: headroom predict FOLDER --text "YOUR TEXT")");
}

} // namespace

ExportDialog::ExportDialog(const Checkpoint& checkpoint, TaskKind task, const fs::path& suggestion, QWidget* parent)
    : QDialog(parent)
    , m_folder(new QLineEdit(displayPath(suggestion)))
{
    setObjectName("exportDialog");
    setWindowTitle(tr("Export %1").arg(toQString(checkpointName(checkpoint.step))));
    setMinimumWidth(540);

    m_folder->setObjectName("exportFolder");
    m_folder->setAccessibleName(tr("Folder to create"));
    QPushButton* choose = makeButton(tr("Browse…"), "folder");
    QPushButton* cancel = makeButton(tr("Cancel"));
    cancel->setObjectName("cancelExport");
    QPushButton* confirm = makePrimaryButton(tr("Export"), "upload");
    confirm->setObjectName("confirmExport");

    auto* field = new QHBoxLayout;
    field->addWidget(m_folder, 1);
    field->addWidget(choose);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(confirm);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSpacing(8);
    column->addWidget(makeLabel(windowTitle(), TextRole::Title));
    column->addWidget(makeParagraph(describeExport(task), TextRole::Body, ColorRole::SecondaryText));
    column->addSpacing(8);
    column->addWidget(makeLabel(m_folder->accessibleName(), TextRole::Note, ColorRole::SecondaryText));
    column->addLayout(field);
    column->addWidget(makeParagraph(usageHint(task), TextRole::Note, ColorRole::SecondaryText));
    column->addSpacing(12);
    column->addLayout(buttons);
    confirm->setDefault(true);

    connect(choose, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, this, &QDialog::accept);
    connect(m_folder, &QLineEdit::textChanged, confirm,
            [confirm](const QString& text) { confirm->setEnabled(!text.trimmed().isEmpty()); });
}

fs::path ExportDialog::target() const
{
    QString typed = m_folder->text().trimmed();
    if (typed == "~" || typed.startsWith("~/")) {
        typed[0] = '.';
    }
    return (homeFolder() / typed.toStdString() / "").lexically_normal().parent_path();
}

void ExportDialog::browse()
{
    auto* dialog =
        new QFileDialog(this, tr("Choose where the model's folder goes"), toQString(target().parent_path().string()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& place) {
        m_folder->setText(displayPath(place.toStdString() / target().filename()));
    });
    dialog->open();
}

} // namespace headroom
