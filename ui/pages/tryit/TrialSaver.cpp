#include "ui/pages/tryit/TrialSaver.h"

#include "core/Units.h"
#include "formats/AtomicWrite.h"
#include "ui/pages/tryit/TrialFeed.h"
#include "ui/pages/tryit/TrialModel.h"
#include "ui/state/Strings.h"

#include <QFileDialog>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {

TrialSaver::TrialSaver(const TrialFeed& feed, const TrialModel& model, QWidget* parent)
    : QMenu(parent)
    , m_feed(feed)
    , m_model(model)
{
}

void TrialSaver::offerFormats()
{
    clear();
    const std::optional<TrialRequest>& request = m_feed.request();
    if (!request) {
        return;
    }
    const std::vector<fs::path>& paths = request->inputs.paths;
    const QString stem = paths.size() == 1 ? toQString((paths.front() / "").parent_path().stem().string()) : "results";
    if (m_feed.setup().hopSeconds) {
        offerDetections(stem);
    } else if (infoOf(request->task).segments) {
        offer({.objectName = "masks",
               .text = tr("Masks (a folder of PNG)…"),
               .suggestion = stem + "-masks",
               .write = [masks = m_feed.masks()](Results results, const fs::path& target, const Job& job) {
                   saveMasks(results, masks->folder, target, job);
                   return countOf(std::ranges::count_if(results, &TrialResult::wasRead), "mask");
               }});
    } else {
        offer({.objectName = "csv",
               .text = tr("Table (CSV)…"),
               .suggestion = stem + "-predictions.csv",
               .suffix = "csv",
               .write = [task = request->task](Results results, const fs::path& target, const Job& /*job*/) {
                   writeFileAtomically(target, resultsAsCsv(results, task));
                   return countOf(std::ssize(results), "row");
               }});
    }
}

void TrialSaver::offerDetections(const QString& stem)
{
    const auto add = [&](const char* format, const QString& text, const QString& ending, const QString& suffix) {
        const bool toFolder = savesDetectionsToFolder(m_model.results(), format);
        offer({.objectName = format,
               .text = text,
               .suggestion = toFolder ? stem + u'-' + format : stem + ending + u'.' + suffix,
               .suffix = toFolder ? QString() : suffix,
               .write = [format](Results results, const fs::path& target, const Job& /*job*/) {
                   return countOf(saveDetections(results, format, target), "detection");
               }});
    };
    add("csv", tr("Table (CSV)…"), "-detections", "csv");
    add("raven", tr("Raven selection table…"), ".selections", "txt");
    add("audacity", tr("Audacity labels…"), ".labels", "txt");
}

void TrialSaver::offer(const Format& format)
{
    addAction(format.text, this, [this, format] { ask(format); })->setObjectName(format.objectName);
}

void TrialSaver::ask(const Format& format)
{
    const bool isFolder = format.suffix.isEmpty();
    auto* dialog = new QFileDialog(parentWidget(), isFolder ? tr("Name a new folder") : tr("Save the results"));
    dialog->setObjectName("saveTrialDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite, isFolder); // nothing is ever replaced by a folder
    dialog->setDefaultSuffix(format.suffix);
    dialog->selectFile(format.suggestion);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, write = format.write, results = m_model.results()](const QString& name) {
                const fs::path target = name.toStdString();
                m_background.run(
                    [write, results, target](const Job& job) { return write(results, target, job); },
                    [this, target](const std::string& saved) {
                        Q_EMIT finished(Severity::Good, tr("Saved %1").arg(toQString(saved)), displayPath(target));
                    },
                    [this](const Error& error) {
                        Q_EMIT finished(Severity::Error, tr("The results were not saved"), toQString(error.what()));
                    });
            });
    dialog->open();
}

} // namespace headroom
