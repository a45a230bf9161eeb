#include "ui/state/Draft.h"

#include "core/ModelCatalog.h"
#include "core/Presets.h"
#include "data/OpenDataset.h"
#include "ui/state/Bulky.h"
#include "ui/state/DataOptions.h"
#include "ui/state/Strings.h"
#include "ui/state/Suitability.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::size_t MostUndoSteps = 100;

/// Opens the data with the edits that were kept for it, which then join `options`. If they stand in the way, it opens
/// without them and `trouble` says why.
Dataset openWithKeptEdits(Options& options, EditStore& store, QString& trouble, const Job& job)
{
    try {
        if (const DataEdits kept = store.recall(firstSourceOf(options)); kept.count() > 0) {
            const Options edited = withEdits(options, kept);
            Dataset dataset = openDataset(edited, DataUse::Training, job);
            options = edited;
            return dataset;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        trouble = toQString(error.what());
    }
    return openDataset(options, DataUse::Training, job);
}

/// A model chosen for earlier data, or named by its preset, must have no say in which task the next is taken for.
Options withoutModel(Options options)
{
    options.unset("model");
    Options plain = options;
    plain.unset("preset");
    // One that says how much to take stays, lest all of a large source be read.
    return opensSameData(withDefaults(plain, {}), withDefaults(options, {}), false) ? plain : options;
}

} // namespace

struct Draft::Loaded {
    Options options;
    std::shared_ptr<const Dataset> dataset;
    DataSummary summary;
    QString editTrouble;
};

Draft::Draft(const Engine& engine, QObject* parent)
    : QObject(parent)
    , m_engine(engine)
{
    connect(&m_dataLoader, &Background::progressed, this, &Draft::dataProgress);
    connect(&m_editStore, &EditStore::failed, this, [this](const QString& message) {
        Q_EMIT editsTroubled(tr("The edits apply, but could not be kept for next time"), message);
    });
}

void Draft::setOptions(const Options& options)
{
    if (options == m_options) {
        return;
    }
    const Options before = std::exchange(m_options, options);
    if (firstSourceOf(before) != firstSourceOf(options)) {
        forgetData();
        m_choicesCameWithData = true;
    }
    m_recallsEdits = m_recallsEdits && editsOf(options).count() == 0;
    // Another model's config may take a while to download, and the last outline must not pass for its own meanwhile.
    if (modelOf(withTask(before, task())) != model() && findCatalogModel(model()) == nullptr) {
        setOutline(std::nullopt);
    }
    if (opensSameData(before, options, mayHaveWindows())) {
        updateOutline();
    } else {
        m_choicesCameWithData = m_choicesCameWithData || before.value("model") != options.value("model");
        loadData();
    }
    announceOptions();
}

std::string Draft::model() const
{
    return modelOf(withTask(m_options, task()));
}

void Draft::setOption(std::string_view name, const Json& value)
{
    Options options = m_options;
    options.set(name, value);
    setOptions(options);
}

void Draft::openData(const QString& source)
{
    openSources(source.toStdString());
}

void Draft::openSources(const Json& sources)
{
    Options options = withoutData(m_options, m_summary.hasWindows);
    options.set("data", sources);
    for (const char* name : {"task", "prefix", "source_lang", "target_lang"}) { // they spoke of the last data
        options.unset(name);
    }
    m_options = options;
    forgetData();
    m_choicesCameWithData = false;
    m_recallsEdits = true;
    loadData();
    announceOptions();
}

void Draft::changeSources(const Json& sources)
{
    Options options = m_options;
    options.set("data", sources);
    if (m_dataset && firstSourceOf(options) == firstSourceOf(m_options)) {
        setOptions(options);
    } else {
        openSources(sources);
    }
}

void Draft::cancelLoading()
{
    if (m_dataState == DataState::Ready || m_dataState == DataState::Empty) {
        return;
    }
    m_dataLoader.cancel();
    if (m_dataset) {
        m_options = withDataOf(m_options, m_datasetOptions, m_summary.hasWindows);
        if (const DataEdits edits = editsOf(m_options); edits != *m_edits) {
            m_editStore.record(firstSourceOf(m_options), *m_edits, edits);
            const auto isRestored = [&](const auto& earlier) { return *earlier == edits; };
            m_earlierEdits.erase(std::ranges::find_if(m_earlierEdits, isRestored), m_earlierEdits.end());
        }
    } else {
        m_options = withoutData(m_options, false);
    }
    setDataState(m_dataset ? DataState::Ready : DataState::Empty);
    announceOptions();
}

void Draft::setEdits(const DataEdits& edits)
{
    if (!m_dataset || edits == *m_edits) {
        return;
    }
    if (m_earlierEdits.size() == MostUndoSteps) {
        m_earlierEdits.erase(m_earlierEdits.begin());
    }
    m_earlierEdits.push_back(m_edits);
    applyEdits(edits);
}

void Draft::undoEdit()
{
    if (canUndoEdit()) {
        const std::shared_ptr<const DataEdits> edits = std::move(m_earlierEdits.back());
        m_earlierEdits.pop_back();
        applyEdits(*edits);
    }
}

void Draft::applyEdits(const DataEdits& edits)
{
    m_editStore.record(firstSourceOf(m_options), *m_edits, edits);
    setOptions(withEdits(m_options, edits));
}

/// Data that is still being opened is looked at again when it arrives, so that a long scan is not begun anew.
bool Draft::mayHaveWindows() const
{
    return m_summary.hasWindows || m_dataState == DataState::Failed;
}

void Draft::forgetData()
{
    m_dataset.reset();
    m_summary = {};
    m_previewer.cancel();
    m_preview.reset();
    m_earlierEdits.clear();
    m_recallsEdits = false;
}

void Draft::announceOptions()
{
    if (DataEdits edits = editsOf(m_options); edits != *m_edits) {
        m_edits = shareBulky(std::move(edits));
        Q_EMIT editsChanged();
    }
    Q_EMIT optionsChanged();
}

QString Draft::obstacle() const
{
    switch (m_dataState) {
    case DataState::Empty:
        return tr("Open some recordings, texts or images on the Data page first.");
    case DataState::Loading:
        return tr("The data is still being read.");
    case DataState::Failed:
        return m_dataError;
    case DataState::Ready:
        break;
    }
    return m_outline || !m_refusal.isEmpty() ? m_refusal : tr("The model's description is still being read.");
}

void Draft::loadData()
{
    if (m_options.value("data").empty()) {
        m_dataLoader.cancel();
        setDataState(DataState::Empty);
        return;
    }
    if (!m_dataset && !m_preview) {
        loadPreview();
    }
    m_dataLoader.run(
        [options = m_dataset || m_choicesCameWithData ? m_options : withoutModel(m_options),
         store = m_recallsEdits ? &m_editStore : nullptr](const Job& job) {
            Loaded loaded{.options = options};
            loaded.dataset =
                shareBulky(store != nullptr ? openWithKeptEdits(loaded.options, *store, loaded.editTrouble, job)
                                            : openDataset(options, DataUse::Training, job));
            loaded.summary = summaryOf(*loaded.dataset);
            return loaded;
        },
        [this](Loaded loaded) { takeIn(std::move(loaded)); },
        [this](const Error& error) { setDataState(DataState::Failed, toQString(error.what())); });
    setDataState(DataState::Loading);
}

void Draft::loadPreview()
{
    m_previewer.run([options = m_options](const Job& job) { return previewDataset(options, job); },
                    [this](std::optional<Dataset> preview) {
                        if (preview && !preview->entries.empty()) {
                            m_preview = std::make_shared<const Dataset>(std::move(*preview));
                            Q_EMIT dataChanged();
                        }
                    },
                    [](const Error&) {}); // opening the data meets the same, and reports it
}

void Draft::takeIn(Loaded loaded)
{
    const bool recalled = std::exchange(m_recallsEdits, false) && editsOf(loaded.options).count() > 0;
    if (recalled) {
        m_options = withEdits(m_options, editsOf(loaded.options));
    }
    m_dataset = std::move(loaded.dataset);
    m_summary = std::move(loaded.summary);
    m_datasetOptions = std::move(loaded.options);
    const bool isNewTask = m_task != m_dataset->task;
    adoptTask(m_dataset->task);
    // A preset that has just been dropped may have said how much to take and to hold out.
    if (opensSameData(withDefaults(m_datasetOptions, {}), withDefaults(m_options, {}), m_summary.hasWindows)) {
        setDataState(DataState::Ready);
    } else {
        loadData();
    }
    if (recalled || isNewTask) {
        announceOptions();
    }
    if (!loaded.editTrouble.isEmpty()) {
        Q_EMIT editsTroubled(tr("The edits kept for this data were left out"), loaded.editTrouble);
    }
}

void Draft::adoptTask(TaskKind task)
{
    const std::optional<TaskKind> earlier = std::exchange(m_task, task);
    const bool keepsChoices = std::exchange(m_choicesCameWithData, false);
    if (earlier == task) {
        return;
    }
    m_outline.reset();
    if (keepsChoices) {
        return;
    }
    // Of a model outside the catalog, all that is known is the data that it was chosen for.
    const CatalogModel* known = findCatalogModel(m_options.text("model"));
    if (known != nullptr ? !modelSuits(*known, task) : earlier.has_value()) {
        m_options.unset("model");
    }
    m_options = withoutUnsuited(m_options, task);
}

void Draft::setDataState(DataState state, const QString& error)
{
    m_dataState = state;
    m_dataError = error;
    m_refusal.clear();
    if (m_dataset || state != DataState::Loading) {
        m_previewer.cancel();
        m_preview.reset();
    }
    if (!m_dataset || state == DataState::Failed) {
        m_outline.reset();
    }
    updateOutline();
    Q_EMIT dataChanged();
    Q_EMIT outlineChanged();
}

std::function<RunOutline(const Options&, const Job&, Offers)> Draft::outliner() const
{
    return [&engine = m_engine, dataset = m_dataset](const Options& options, const Job& job, Offers offers) {
        requireTrainable(*dataset);
        return engine.outline(options, dataset->profile(), job, offers);
    };
}

void Draft::updateOutline()
{
    m_offerer.cancel();
    if (m_dataState != DataState::Ready) {
        m_outliner.cancel();
        return;
    }
    m_outliner.run(
        [outline = outliner(), options = m_options](const Job& job) { return outline(options, job, Offers::None); },
        [this](RunOutline outline) {
            if (m_outline && m_outline->options == outline.options) {
                outline.forecast.offers = m_outline->forecast.offers; // so that they do not flicker
            }
            setOutline(std::move(outline));
            updateOffers();
        },
        [this](const Error& error) { setOutline(std::nullopt, toQString(error.what())); });
}

void Draft::updateOffers()
{
    m_offerer.run(
        [outline = outliner(), options = m_options](const Job& job) { return outline(options, job, Offers::Always); },
        [this](RunOutline outline) { setOutline(std::move(outline)); });
}

void Draft::setOutline(std::optional<RunOutline> outline, const QString& refusal)
{
    m_outline = std::move(outline);
    m_refusal = m_outline ? toQString(explainRefusal(m_outline->forecast)) : refusal;
    Q_EMIT outlineChanged();
}

} // namespace headroom
