#pragma once

#include "tests/support/Paths.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/pages/results/ResultsPage.h"
#include "ui/state/RunFeed.h"

#include <QTableView>

namespace headroom::test {

/// A Results page at its smallest, on its own feed and draft.
struct ResultsDesk {
    ResultsDesk();

    /// Shows `run`, and waits for the control of that name.
    [[nodiscard]] bool open(const QString& awaited = "confusionMatrix");

    QTableView& table(const QString& name) const { return child<QTableView>(page, name); }
    QString text(const QString& name) const { return child<QLabel>(page, name).text(); }
    /// Its cells, each with its badge, between bars.
    QString row(const QString& name, int number) const;
    void clickCell(const QString& name, int number, int column = 0) const;
    void clickHeading(const QString& name, int column) const;
    /// Whether some label that is in view holds these words.
    bool says(const QString& words) const;
    /// The texts of the labels and tooltips that would show `<b>` as markup.
    QStringList markup() const;
    /// At its smallest, and in a window of 1440x900.
    void saveScreenshots(const QString& name);

    ScratchFolder scratch;
    std::filesystem::path run = scratch / "ast-esc10-fold5";
    RunFeed feed;
    ScriptedEngine engine;
    Draft draft{engine};
    ResultsPage page{feed, draft, engine};
};

} // namespace headroom::test
