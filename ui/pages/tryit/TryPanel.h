#pragma once

#include "ui/pages/tryit/TrialFeed.h"
#include "ui/state/AudioOutput.h"

#include <QWidget>

class QLineEdit;
class QPushButton;

namespace headroom {

class Banner;
class Card;
class EmptyState;
class ScoreTable;
class SearchBar;
class TrialDetail;
class TrialModel;
class TrialSaver;

/// Tries a checkpoint on files, folders or typed text: a list of results over the chosen one in full.
class TryPanel : public QWidget {
    Q_OBJECT

public:
    TryPanel(Engine& engine, std::unique_ptr<AudioOutput> output, QWidget* parent = nullptr);

    /// For the next trial. The results of the last stay, under the name of the checkpoint that gave them.
    void setCheckpoint(const Checkpoint& checkpoint, TaskKind task);
    void tryFiles(const std::vector<std::filesystem::path>& paths);
    /// Cancels and forgets everything.
    void clear();

    bool isBusy() const { return m_feed.isBusy(); }
    bool hasResults() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void buildCard();
    void connectControls();
    void connectFeed();
    void pick(bool folder);
    void start(PredictionInputs inputs, std::optional<bool> searches);
    void tryAgain();
    void takeResults(std::size_t first, const std::vector<TrialResult>& results);
    void showProgress(const std::optional<Progress>& progress);
    void showEnd(const std::optional<Error>& error);
    void showCurrent();
    void showState();
    /// That of the checkpoint which gave the results.
    QString triedName() const;

    std::optional<Checkpoint> m_checkpoint;
    TaskKind m_task = TaskKind::AudioClassification;
    TrialFeed m_feed;
    TrialModel* m_model;
    Banner* m_banner;
    Card* m_card;
    QPushButton* m_again;
    QPushButton* m_save;
    TrialSaver* m_saver;
    QLineEdit* m_text;
    SearchBar* m_search;
    ScoreTable* m_table;
    EmptyState* m_placeholder;
    TrialDetail* m_detail;
};

} // namespace headroom
