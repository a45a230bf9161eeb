#include "ui/pages/data/DataDialogs.h"

#include <QFileDialog>

namespace headroom {

void pickData(QWidget* parent, bool files, const std::function<void(const QStringList&)>& onPicked)
{
    auto* dialog = new QFileDialog(parent, files ? QObject::tr("Choose tables, Parquet or text files")
                                                 : QObject::tr("Choose a folder of recordings, texts or images"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (files) {
        dialog->setFileMode(QFileDialog::ExistingFiles);
        // All come first, since a text's suffix may be its language, or missing.
        dialog->setNameFilters({QObject::tr("All files (*)"),
                                QObject::tr("Tables, Parquet and text (*.csv *.tsv *.json *.jsonl *.parquet *.txt)")});
    } else {
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setOption(QFileDialog::ShowDirsOnly);
    }
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [onPicked](const QStringList& paths) {
        if (!paths.isEmpty()) {
            onPicked(paths);
        }
    });
    dialog->open();
}

} // namespace headroom
