#include "ui/pages/RunPlaceholder.h"

#include "ui/state/RunFeed.h"
#include "ui/widgets/Buttons.h"

namespace headroom {

RunPlaceholder::RunPlaceholder(const RunFeed& feed, const QString& icon, const QString& title, const QString& text,
                               QWidget* parent)
    : EmptyState(icon, title, text, parent)
{
    QPushButton* configure = makePrimaryButton(tr("Configure a run"), "configure");
    configure->setObjectName("configureRun");
    addButton(configure);
    connect(configure, &QPushButton::clicked, this, &RunPlaceholder::configureRequested);

    const auto follow = [this, &feed, configure, icon, title, text] {
        configure->setVisible(feed.state() != RunFeed::State::Loading);
        if (feed.state() == RunFeed::State::Loading) {
            showProgress(tr("Opening %1").arg(feed.name()), {.activity = "Reading its events"});
        } else if (feed.state() == RunFeed::State::Failed) {
            showMessage("error", tr("This run cannot be opened"), feed.error(), ColorRole::Error);
        } else if (feed.state() == RunFeed::State::Empty) {
            showMessage(icon, title, text);
        }
    };
    connect(&feed, &RunFeed::changed, this, follow);
    follow();
}

} // namespace headroom
