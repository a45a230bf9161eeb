#include "core/ModelCatalog.h"

#include <algorithm>
#include <array>

namespace headroom {

std::span<const CatalogModel> modelCatalog()
{
    static const std::array<CatalogModel, 3> Models{{
        {.name = "MIT/ast-finetuned-audioset-10-10-0.4593",
         .title = "AST",
         .kind = "ast",
         .suits = "Everyday, animal and machine sounds. Pretrained on AudioSet.",
         .parameters = 86'187'264},
        {.name = "facebook/wav2vec2-base-960h",
         .title = "wav2vec2 base",
         .kind = "wav2vec2",
         .suits = "Speech: language, speaker and keywords. Pretrained on English.",
         .parameters = 94'371'712},
        {.name = "small-cnn",
         .title = "Small CNN",
         .kind = "small-cnn",
         .suits = "A quick baseline that trains from scratch, even without a GPU.",
         .parameters = 307'888,
         .pretrained = false},
    }};
    return Models;
}

const CatalogModel* findCatalogModel(std::string_view name)
{
    const auto models = modelCatalog();
    const auto found = std::ranges::find(models, name, &CatalogModel::name);
    return found == models.end() ? nullptr : &*found;
}

} // namespace headroom
