#pragma once

#include "ui/pages/configure/FormSections.h"
#include "ui/pages/configure/OptionForm.h"
#include "ui/widgets/Card.h"

class QGridLayout;
class QPushButton;

namespace headroom {

class FoldButton;
class OptionField;

/// The main options, then the sections that hold the rest.
class OptionsCard : public Card {
    Q_OBJECT

public:
    explicit OptionsCard(const OptionForm& form, QWidget* parent = nullptr);

    void refresh();
    /// Takes whatever is being typed, as a click on a button does not move the focus.
    void commit();
    /// Which field holds a wrong value, in a sentence; empty if none does.
    QString refusal() const;

Q_SIGNALS:
    void edited(const headroom::Options& options);
    void refusalChanged();
    /// A section was opened, and may lie out of view.
    void unfolded(QWidget* panel);

private:
    struct Grid {
        QGridLayout* layout = nullptr;
        std::vector<OptionField*> fields;
    };

    struct Section {
        QWidget* whole;
        FoldButton* fold;
        Grid grid;
    };

    Grid makeGrid(const FieldList& specs, QWidget* panel);
    void addSection(const FormSection& section);
    /// Lays out the fields that belong there for this task and model. False if there are none.
    bool fill(const Grid& grid, bool isMain);
    void reset();

    const OptionForm& m_form;
    QPushButton* m_reset;
    Grid m_main;
    std::vector<Section> m_sections; ///< in the order of formSections()
};

} // namespace headroom
