#pragma once

#include "ui/pages/configure/OptionForm.h"

#include <QWidget>

class QPushButton;

namespace headroom {

class Banner;
class Draft;
class OptionsCard;
class ForecastCard;
class PageHeader;
class PresetsCard;
class QueueDesk;
class Runner;

/// Chooses the draft's model and options, shows what they come to, and starts the run.
class ConfigurePage : public QWidget {
    Q_OBJECT

public:
    ConfigurePage(Draft& draft, Runner& runner, QueueDesk& queue, const MachineWatch& machine,
                  QWidget* parent = nullptr);

Q_SIGNALS:
    void dataRequested();
    void monitorRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeForm();
    /// Forecasts again if other programs have taken or freed much since.
    void followMachine();
    void connectRunner();
    void refresh();
    void refreshReadiness();
    /// Why Start is disabled; empty if it is not.
    QString obstacle() const;
    void start();
    void copyCommand();
    void onBannerAction();

    Draft& m_draft;
    Runner& m_runner;
    const MachineWatch& m_machine;
    OptionForm m_form;
    std::optional<Progress> m_starting; ///< from a click on Start until the run has a folder, or has failed
    QString m_startFailure;

    PageHeader* m_header;
    QPushButton* m_copy;
    QPushButton* m_start;
    Banner* m_banner;
    PresetsCard* m_presets;
    OptionsCard* m_options;
    ForecastCard* m_forecast;
};

} // namespace headroom
