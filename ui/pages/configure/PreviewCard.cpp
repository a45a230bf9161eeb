#include "ui/pages/configure/PreviewCard.h"

#include "data/ClipReader.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/configure/ImagePreview.h"
#include "ui/pages/configure/InputPreview.h"
#include "ui/pages/configure/TokenSummary.h"
#include "ui/pages/configure/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

namespace headroom {
namespace {

QString describeTokens(const TextRecipe& recipe)
{
    const QString unit = recipe.isStandIn ? PreviewCard::tr("Lengths in bytes, for lack of its tokenizer")
                                          : PreviewCard::tr("Lengths in its own tokens");
    return recipe.prefix.empty() ? unit
                                 : PreviewCard::tr("%1, with the prefix “%2”").arg(unit, toQString(recipe.prefix));
}

} // namespace

PreviewCard::PreviewCard(const Draft& draft, QWidget* parent)
    : Card(tr("What the model sees"), parent)
    , m_draft(draft)
    , m_clips(new InputPreview)
    , m_images(new ImagePreview)
    , m_inputs(new TokenSummary("input"))
    , m_targets(new TokenSummary("target"))
{
    setObjectName("previewCard");
    m_clips->setObjectName("inputPreview");
    m_clips->setFixedHeight(190);
    m_images->setObjectName("imagePreview");
    m_images->hide();
    auto* sides = new QHBoxLayout;
    sides->setSpacing(24);
    body()->setSpacing(12);
    body()->addWidget(m_clips);
    body()->addWidget(m_images);
    body()->addLayout(sides);
    sides->addWidget(m_inputs, 1);
    sides->addWidget(m_targets, 1);
    connect(&draft, &Draft::outlineChanged, this, &PreviewCard::refresh);
}

void PreviewCard::refresh()
{
    const TaskInfo& task = infoOf(m_draft.task());
    const std::optional<RunOutline>& outline = m_draft.outline();
    setVisible(task.hears || outline);
    m_clips->setVisible(task.hears);
    m_images->setVisible(task.segments);

    InputPreview::Request request;
    ImagePreview::Request images;
    QString subtitle;
    if (outline && task.hears) {
        request = {.dataset = m_draft.dataset(), .recipe = outline->recipe, .channel = channelOf(outline->options)};
        subtitle = inputText(outline->recipe);
    } else if (outline && task.segments) {
        images = ImagePreview::requestFor(m_draft.dataset(), *outline);
        subtitle = tr("%1 pixels, shown under their masks").arg(sizeText(outline->image.size));
    } else if (outline) {
        subtitle = describeTokens(outline->text);
    }
    m_clips->setRequest(request);
    m_images->setRequest(images);
    setSubtitle(subtitle);
    m_inputs->showLengths(task.classifies ? tr("Texts") : tr("Inputs"), tr("Cut to"),
                          outline ? outline->inputTokens : TokenLengths());
    m_targets->showLengths(task.hears ? tr("Transcripts, in tokens") : tr("Targets"),
                           task.hears ? tr("Left out, over") : tr("Cut to"),
                           outline ? outline->targetTokens : TokenLengths());
}

} // namespace headroom
