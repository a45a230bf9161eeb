#pragma once

#include "core/Engine.h"
#include "core/Options.h"
#include "data/Dataset.h"
#include "ui/state/Background.h"
#include "ui/state/DataSummary.h"
#include "ui/state/EditStore.h"

#include <QObject>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace headroom {

/// The run being put together on the Data and Configure pages: the options chosen so far, and what follows from them.
/// The data and the outline are worked out off the window's thread after each edit; stale answers are dropped.
class Draft : public QObject {
    Q_OBJECT

public:
    enum class DataState : std::uint8_t { Empty, Loading, Ready, Failed };

    explicit Draft(const Engine& engine, QObject* parent = nullptr);

    /// Only what the user chose.
    const Options& options() const { return m_options; }
    /// Reopens the data only if one of its options changed.
    void setOptions(const Options& options);
    /// Null unsets it. Throws BadInput for a wrong value, and then changes nothing.
    void setOption(std::string_view name, const Json& value);

    /// That of the data that last opened; audio classification before any has. When data of another task opens, the
    /// choices that cannot serve it are dropped, unless they came with the data, as a run file's do.
    TaskKind task() const { return m_task.value_or(TaskKind::AudioClassification); }
    /// The one chosen, else the preset's, else the task's.
    std::string model() const;

    /// A path, hf://... or "demo". Forgets the last data's columns and folds, and recalls this one's edits.
    void openData(const QString& source);
    /// The same for any value of `data`. Throws BadInput for a wrong one, and then changes nothing.
    void openSources(const Json& sources);
    /// As openSources(), but while the first source stays, so do the layout and the edits.
    void changeSources(const Json& sources);
    /// From loading or a failure, goes back to the data as it last opened from this source, or to none.
    void cancelLoading();

    DataState dataState() const { return m_dataState; }
    /// The last that opened from this source. It stays while an edit to the layout loads or fails; else null.
    std::shared_ptr<const Dataset> dataset() const { return m_dataset; }
    /// Of dataset(); empty without one.
    const DataSummary& summary() const { return m_summary; }
    /// The first clips of a large folder, while there is no dataset() yet; else null.
    std::shared_ptr<const Dataset> preview() const { return m_preview; }
    QString dataError() const { return m_dataError; }

    /// Those that options() holds. Never null.
    std::shared_ptr<const DataEdits> edits() const { return m_edits; }
    /// Also keeps the change for the next time that this data is opened.
    void setEdits(const DataEdits& edits);
    bool canUndoEdit() const { return !m_earlierEdits.empty(); }
    void undoEdit();

    /// The latest that could be made; nothing without data, or if the options are refused.
    const std::optional<RunOutline>& outline() const { return m_outline; }
    /// Why the data or the options were refused; empty if they were not, or if it is too early to tell.
    QString refusal() const { return m_dataState == DataState::Failed ? m_dataError : m_refusal; }
    /// Works it out again, as the machine has changed. Its offers follow a moment later.
    void updateOutline();
    /// For another thread: outlines any options on the present data, which must be open.
    std::function<RunOutline(const Options&, const Job&, Offers)> outliner() const;
    /// Why a run cannot start, in a sentence; empty if it can.
    QString obstacle() const;

Q_SIGNALS:
    void optionsChanged();
    void editsChanged();
    /// The edits could not be recalled, or not be kept.
    void editsTroubled(const QString& title, const QString& detail);
    /// The state, the data set, the preview or the error changed.
    void dataChanged();
    void dataProgress(const headroom::Progress& progress);
    /// The outline or the obstacle changed.
    void outlineChanged();

private:
    struct Loaded;

    bool mayHaveWindows() const;
    void forgetData();
    void announceOptions();
    void applyEdits(const DataEdits& edits);
    void loadData();
    void loadPreview();
    void takeIn(Loaded loaded);
    void adoptTask(TaskKind task);
    void setDataState(DataState state, const QString& error = {});
    void updateOffers();
    void setOutline(std::optional<RunOutline> outline, const QString& refusal = {});

    const Engine& m_engine;
    Options m_options;
    std::optional<TaskKind> m_task;
    bool m_choicesCameWithData = false; ///< with that which is being opened
    DataState m_dataState = DataState::Empty;
    std::shared_ptr<const Dataset> m_dataset;
    DataSummary m_summary;
    Options m_datasetOptions; ///< those that m_dataset was opened with
    std::shared_ptr<const Dataset> m_preview;
    std::shared_ptr<const DataEdits> m_edits = std::make_shared<DataEdits>();
    std::vector<std::shared_ptr<const DataEdits>> m_earlierEdits; ///< the latest last
    bool m_recallsEdits = false; ///< the kept edits are still to be read into the options
    QString m_dataError;
    std::optional<RunOutline> m_outline;
    QString m_refusal; ///< why there is no outline, or why it does not fit
    EditStore m_editStore;
    Background m_dataLoader;
    Background m_previewer;
    Background m_outliner;
    Background m_offerer;
};

} // namespace headroom
