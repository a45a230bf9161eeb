#pragma once

#include "ui/widgets/Card.h"

#include <cstdint>
#include <memory>

namespace headroom {

class Draft;
class ExampleHeading;
class ExampleTexts;
struct Dataset;

/// One text or pair of a draft's data, in full: as it is written, or as the model's tokens.
class TextCard : public Card {
    Q_OBJECT

public:
    explicit TextCard(const Draft& draft, QWidget* parent = nullptr);

    void showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry);
    void clear();

private:
    ExampleHeading* m_heading;
    ExampleTexts* m_texts;
};

} // namespace headroom
