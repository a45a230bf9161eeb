#pragma once

#include "ui/widgets/Card.h"

namespace headroom {

class Draft;
class ImagePreview;
class InputPreview;
class TokenSummary;

/// What the draft's model would get: some clips as pictures, some images, and the lengths of any texts in tokens.
class PreviewCard : public Card {
    Q_OBJECT

public:
    explicit PreviewCard(const Draft& draft, QWidget* parent = nullptr);

private:
    void refresh();

    const Draft& m_draft;
    InputPreview* m_clips;
    ImagePreview* m_images;
    TokenSummary* m_inputs;
    TokenSummary* m_targets;
};

} // namespace headroom
