#pragma once

#include "core/TaskKind.h"
#include "runs/RunFolder.h"

#include <QDialog>

#include <filesystem>

class QLineEdit;

namespace headroom {

/// Asks where a checkpoint should go. Its field is named "exportFolder", and its filled button "confirmExport".
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Checkpoint& checkpoint, TaskKind task, const std::filesystem::path& suggestion, QWidget* parent);

    /// Absolute: what was typed counts from the home folder.
    std::filesystem::path target() const;

private:
    void browse();

    QLineEdit* m_folder;
};

} // namespace headroom
