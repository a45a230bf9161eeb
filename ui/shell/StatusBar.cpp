#include "ui/shell/StatusBar.h"

#include "core/Units.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/MemoryBar.h"

#include <QHBoxLayout>

#include <utility>

namespace headroom {

StatusBar::StatusBar(QWidget* parent)
    : QFrame(parent)
    , m_dot(new IconLabel({}, 8))
    , m_run(new ElidedLabel({}, TextRole::Note))
    , m_ram(makeMeter("RAM"))
    , m_vram(makeMeter("VRAM"))
{
    setFixedHeight(28);
    m_run->setObjectName("runStatus");
    m_run->setFont(theme::tabular(m_run->font()));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 0, 16, 0);
    row->setSpacing(8);
    row->addWidget(m_dot);
    row->addWidget(m_run, 1);
    for (const Meter& meter : {m_ram, m_vram}) {
        row->addWidget(meter.whole);
        meter.whole->hide();
    }
}

void StatusBar::showRun(ColorRole dot, const QString& text)
{
    if (std::exchange(m_dotColor, dot) != dot) {
        m_dot->setIcon(theme::icon("dot", dot));
    }
    m_run->setText(text);
}

void StatusBar::showMemory(const Use& ram, const std::optional<Use>& vram)
{
    m_ram.show(ram);
    if (vram) {
        m_vram.show(*vram);
    } else {
        m_vram.whole->hide();
    }
}

void StatusBar::Meter::show(const Use& use) const
{
    const auto gibibytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 0x1p30; };
    bar->setReading({.owners = use.owners, .budgetBytes = use.budgetBytes, .totalBytes = use.budgetBytes});
    reading->setText(
        toQString(fmt::format("{:.1f} / {:.1f} GiB", gibibytes(use.owners.total()), gibibytes(use.budgetBytes))));
    whole->setToolTip(tr("Headroom's, against its budget. %1 is free.").arg(toQString(formatBytes(use.freeBytes))));
    whole->show();
}

StatusBar::Meter StatusBar::makeMeter(const QString& name)
{
    const Meter meter{.whole = new QWidget, .bar = new MemoryBar, .reading = makeLabel({}, TextRole::Note)};
    meter.bar->setFixedSize(96, 12);
    meter.reading->setObjectName("status" + name);
    meter.reading->setFont(theme::tabular(meter.reading->font()));
    auto* row = new QHBoxLayout(meter.whole);
    row->setContentsMargins(12, 6, 0, 6);
    row->setSpacing(8);
    row->addWidget(makeDivider(Qt::Vertical));
    row->addSpacing(8);
    row->addWidget(makeLabel(name, TextRole::Note, ColorRole::SecondaryText));
    row->addWidget(meter.bar);
    row->addWidget(meter.reading);
    return meter;
}

} // namespace headroom
