#pragma once

#include "core/OptionTable.h"
#include "ui/state/MachineWatch.h"

#include <QCoreApplication>
#include <QString>

#include <optional>
#include <vector>

namespace headroom {

struct FormChoice {
    QString label;
    QString value; ///< as it would be typed
};

/// How one option appears in the form.
struct FieldState {
    bool shown = true;               ///< false where the task or the model has no use for it
    QString inertBecause;            ///< the other setting that leaves it without effect; empty if it has one
    QString text;                    ///< empty for `auto` and for no value
    QString placeholder;             ///< what that comes to
    std::vector<FormChoice> choices; ///< empty for a value that is typed
};

/// The rules of the Configure page, apart from its widgets. It is a snapshot: edits come back as new options.
class OptionForm {
    Q_DECLARE_TR_FUNCTIONS(OptionForm)

public:
    OptionForm() = default;
    /// `outline` may lag behind `chosen`, or be missing.
    OptionForm(Options chosen, std::optional<RunOutline> outline, Machine machine = {},
               TaskKind task = TaskKind::AudioClassification);

    TaskKind task() const { return m_task; }

    /// With the task, and the preset's values for it and this model, filled in.
    const Options& resolved() const { return m_resolved; }
    /// The same for a preset as it comes.
    Options preset(std::string_view name) const;
    /// And for other choices.
    Options resolve(const Options& chosen) const;
    bool differsFromPreset() const;

    FieldState field(const OptionSpec& spec) const;
    /// The value a spin button leads to from `typed`, as text.
    QString stepped(const OptionSpec& spec, const QString& typed, int steps) const;

    /// Empty text, like the preset's own value, hands the option back to the preset. Throws BadInput.
    Options withValue(const OptionSpec& spec, const QString& typed) const;
    /// Drops what only the last model had a use for.
    Options withModel(const QString& model) const;
    /// Drops the edits that would hide the difference between presets. A reference job brings its own model.
    Options withPreset(std::string_view name) const;
    /// Keeps the data, the model, the device and the output.
    Options withoutEdits() const;

private:
    std::string modelIn(const Options& chosen) const;
    QString inertBecause(std::string_view name) const;
    /// Null where it is not known, or not yet.
    Json automaticValue(std::string_view name) const;
    QString placeholder(const OptionSpec& spec) const;
    std::vector<FormChoice> choices(const OptionSpec& spec) const;

    Options m_chosen;
    std::optional<RunOutline> m_outline;
    Machine m_machine;
    TaskKind m_task = TaskKind::AudioClassification;
    std::string m_kind; ///< empty until it is known
    Options m_resolved;
};

} // namespace headroom
