#pragma once

#include "core/Job.h"
#include "core/TaskKind.h"

#include <QTimer>
#include <QWidget>

#include <memory>

class QGridLayout;
class QPushButton;
class QStackedWidget;
class QVBoxLayout;

namespace headroom {

class Banner;
class ClassesCard;
class ClipBrowser;
class ClipCard;
class Draft;
class EmptyState;
class ImageCard;
class PageHeader;
class ProblemsCard;
class SplitsCard;
class TextCard;
class TokensCard;
struct Dataset;

/// The first page: open recordings, texts or images, look at and listen to them, and correct how they were read.
class DataPage : public QWidget {
    Q_OBJECT

public:
    explicit DataPage(Draft& draft, QWidget* parent = nullptr);

Q_SIGNALS:
    void configureRequested();

private:
    void fillHeader();
    QWidget* makeWelcome();
    QWidget* makeWorkspace();
    void connectCards();
    void browse(bool forFiles);
    void editSources(bool fromHub);
    void showFailure();
    void showDraft();
    void showDataset();
    void arrangeFor(const TaskInfo& task);
    void showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry);
    void showWelcome();
    void showProgress(const Progress& progress);

    Draft& m_draft;
    std::shared_ptr<const Dataset> m_dataset; ///< the one shown
    Progress m_progress;                      ///< the latest
    PageHeader* m_header;
    QPushButton* m_open;
    QPushButton* m_hub;
    QPushButton* m_sources;
    QPushButton* m_configure;
    Banner* m_banner;
    Banner* m_editBanner;
    QStackedWidget* m_forms;
    EmptyState* m_welcome;
    QList<QPushButton*> m_waysIn;
    QPushButton* m_cancel;
    SplitsCard* m_splits;
    ClassesCard* m_classes;
    ProblemsCard* m_problems;
    ClipBrowser* m_browser;
    ClipCard* m_clip;
    TextCard* m_text;
    ImageCard* m_image;
    TokensCard* m_tokens;
    QGridLayout* m_grid = nullptr;
    QVBoxLayout* m_left = nullptr;
    QVBoxLayout* m_right = nullptr;
    QTimer m_patience; ///< an edit to the layout that is read quickly shows no banner
};

} // namespace headroom
