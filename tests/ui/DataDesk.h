#pragma once

#include "tests/ui/Driving.h"
#include "ui/pages/data/DataPage.h"
#include "ui/plots/ClipPlot.h"
#include "ui/state/Draft.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>

#include <filesystem>
#include <memory>

namespace headroom::test {

/// What a window of 1280x720 leaves to a page.
inline constexpr QSize SmallestPage(1280 - 72, 720 - 28);

void clickRow(QAbstractItemView& view, int row, Qt::KeyboardModifiers keys = {});
void pick(QComboBox& choice, const QString& text);
/// False if the window would not take them.
[[nodiscard]] bool dropOn(QWidget& window, const QList<QUrl>& urls);
/// From the one that is open.
void pickFromMenu(int item);
QStringList titlesIn(const QAbstractItemView& view, int column = 0);
/// In kHz, or in mel bands: where the middle column of a map is strongest. -1 if it is empty.
double strongestIn(const ClipPlot& plot, int map = 0);

/// A Data page on its own draft, for a suite to derive from.
class DataDesk {
protected:
    void showPage(const Engine& engine);
    void closePage();
    /// Returns once its first clip is drawn.
    void open(const std::filesystem::path& source);
    void chooseProblem(const QString& title);
    /// In a view, which first gets the focus back from any menu.
    void press(const QString& name, Qt::Key key, Qt::KeyboardModifiers keys = {});
    /// Those of these controls that Tab reaches from the first button on, and any that has no accessible name.
    QStringList tabOrder(const QStringList& landmarks) const;

    QString text(const QString& name) const { return child<QLabel>(*m_page, name).text(); }
    QAbstractItemView& view(const QString& name) const { return child<QAbstractItemView>(*m_page, name); }
    QComboBox& choice(const QString& name) const { return child<QComboBox>(*m_page, name); }
    ClipPlot& plot() const { return child<ClipPlot>(*m_page, "clipPlot"); }
    /// One column of the clips that are shown.
    QStringList rows(int column = 0) const { return titlesIn(view("clipGrid"), column); }
    QStringList problems() const { return titlesIn(view("problemList")); }
    bool isReady() const { return m_draft->dataState() == Draft::DataState::Ready; }
    /// Whether the rows are those of the data as it is now.
    bool isSettled() const;

    std::unique_ptr<Draft> m_draft;
    std::unique_ptr<DataPage> m_page;
};

} // namespace headroom::test
