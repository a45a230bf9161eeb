#pragma once

#include <QWidget>

namespace headroom {

class Draft;
class ElidedLabel;
class SegmentedControl;

/// An example's name over its facts, and the switch between the original and what the draft's model sees of it.
class ExampleHeading : public QWidget {
    Q_OBJECT

public:
    /// Its labels are named `name` and "Name" and "Facts".
    ExampleHeading(const QString& name, const Draft& draft, QWidget* parent = nullptr);

    void setText(const QString& name, const QString& facts);
    /// Only ever while the draft has an outline.
    bool showsModelInput() const;

Q_SIGNALS:
    /// The switch was turned, or the model has changed.
    void viewChanged();

private:
    void followOutline();

    const Draft& m_draft;
    ElidedLabel* m_name;
    ElidedLabel* m_facts;
    SegmentedControl* m_mode;
};

} // namespace headroom
