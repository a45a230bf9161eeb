#pragma once

#include <QWidget>

#include <filesystem>
#include <optional>
#include <vector>

namespace headroom::test {

/// Through the window, which picks the target as it does for a user. False if nothing takes it.
[[nodiscard]] bool dropOn(QWidget& widget, const std::vector<std::filesystem::path>& paths,
                          std::optional<QPoint> point = {});

/// Waits for a trial to end with something to save.
[[nodiscard]] bool awaitResults(const QWidget& root);

/// Each row's cells, and the first one's badge, between bars.
QStringList rowsOf(const QWidget& root, const QString& table);

/// By the Save menu and its dialog. Gives the title of the banner that follows.
QString saveTrial(const QWidget& root, const QString& format, const std::filesystem::path& target);

} // namespace headroom::test
