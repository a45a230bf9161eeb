#pragma once

#include "ui/theme/Theme.h"

#include <QFrame>

#include <cstdint>
#include <optional>

class QLabel;

namespace headroom {

class IconLabel;
class MemoryBar;

/// The window's last row: the active run, and memory against its budget.
class StatusBar : public QFrame {
    Q_OBJECT

public:
    /// What Headroom holds of one device's memory.
    struct Use {
        OwnerBytes owners;
        std::int64_t budgetBytes = 0;
        std::int64_t freeBytes = 0;
    };

    explicit StatusBar(QWidget* parent = nullptr);

    void showRun(ColorRole dot, const QString& text);
    /// VRAM is shown only if it is given.
    void showMemory(const Use& ram, const std::optional<Use>& vram);

private:
    struct Meter {
        QWidget* whole;
        MemoryBar* bar;
        QLabel* reading;

        void show(const Use& use) const;
    };

    static Meter makeMeter(const QString& name);

    IconLabel* m_dot;
    std::optional<ColorRole> m_dotColor;
    QLabel* m_run;
    Meter m_ram;
    Meter m_vram;
};

} // namespace headroom
