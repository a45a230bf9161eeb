#pragma once

#include "data/Dataset.h"
#include "ui/state/Background.h"

#include <QWidget>

#include <memory>

namespace headroom {

class Draft;
class TextPane;

/// The texts of one example: a text, a pair or a transcript. They are read, and split by the tokenizer of the draft's
/// model, off the window's thread.
class ExampleTexts : public QWidget {
    Q_OBJECT

public:
    explicit ExampleTexts(const Draft& draft, QWidget* parent = nullptr);

    void showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry);
    void clear();
    void showAsTokens(bool asTokens);

private:
    void load();

    const Draft& m_draft;
    std::shared_ptr<const Dataset> m_dataset;
    std::int64_t m_entry = 0;
    TextPane* m_input;
    TextPane* m_target;
    Background m_loader;
};

} // namespace headroom
