#pragma once

#include <QWidget>

#include <optional>

class QDoubleSpinBox;

namespace headroom {

class SegmentedControl;

/// Whether an audio classifier judges each file as a whole or searches along it, and how.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    explicit SearchBar(QWidget* parent = nullptr);

    bool searches() const;
    /// Both are nothing for Auto.
    std::optional<double> hopSeconds() const;
    std::optional<double> threshold() const;

    /// Shows what a trial came to: its hop, or nothing if it does not search.
    void showHop(std::optional<double> seconds);
    void reset();

Q_SIGNALS:
    /// By the user.
    void edited();

private:
    SegmentedControl* m_mode;
    QDoubleSpinBox* m_hop;
    QDoubleSpinBox* m_threshold;
};

} // namespace headroom
