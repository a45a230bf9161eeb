#pragma once

#include "ui/state/Background.h"
#include "ui/widgets/Card.h"

class QComboBox;

namespace headroom {

class Draft;

/// Asks which folders hold the images and which the masks. It shows itself only while a draft's data has failed to
/// open, and is a folder with pictures under several others.
class FolderPairing : public Card {
    Q_OBJECT

public:
    explicit FolderPairing(Draft& draft, QWidget* parent = nullptr);

private:
    void followDraft();
    void offer(const QStringList& folders);
    void apply();

    Draft& m_draft;
    QComboBox* m_images;
    QComboBox* m_masks;
    Background m_scanner;
};

} // namespace headroom
