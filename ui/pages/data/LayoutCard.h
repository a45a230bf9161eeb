#pragma once

#include "ui/pages/data/LayoutRules.h"
#include "ui/widgets/Card.h"

#include <array>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace headroom {

class Draft;
class ElidedLabel;
class HeldOutChoice;
class IconLabel;
class InputChoice;
class LabellingRow;
class LayoutPreview;
class MaskRow;
class NameChips;

/// A draft's task, and where its inputs, labels, groups and folds come from, with a preview of what they come to.
class LayoutCard : public Card {
    Q_OBJECT

public:
    explicit LayoutCard(Draft& draft, QWidget* parent = nullptr);

private:
    QLayout* makeForm();
    QWidget* makeNameRow();
    QWidget* makeInputRow();
    QWidget* makeTaskChoice();
    void showDraft();
    void showColumns(const Dataset& dataset);
    void showTask(const Dataset& dataset);
    void showStatus(Severity severity, const QString& text);
    void showPatternField(bool shown);
    void assign(const ColumnJob& job, const std::string& column);
    void applyPattern();

    Draft& m_draft;
    std::array<QComboBox*, ColumnJobs.size()> m_columns{};
    QLabel* m_inputName = nullptr;
    QLabel* m_labelName = nullptr;
    QComboBox* m_task;
    QGridLayout* m_form;
    InputChoice* m_input;
    QPushButton* m_swap;
    HeldOutChoice* m_heldOut;
    NameChips* m_chips;
    QLineEdit* m_pattern;
    QStackedWidget* m_nameForms;
    QPushButton* m_switchForm;
    IconLabel* m_statusIcon;
    ElidedLabel* m_status;
    LayoutPreview* m_preview;
    LabellingRow* m_labelling;
    MaskRow* m_masks;
};

} // namespace headroom
