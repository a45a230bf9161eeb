#include "tests/engine/TinyImages.h"

#include "data/OpenDataset.h"
#include "data/images/ImageData.h"
#include "image/ImageFile.h"
#include "image/Resize.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

ModelRequest requestFor(const ModelSource& source, std::int64_t classes, const Json& configChanges)
{
    ModelRequest request = source.request({});
    request.classes = classes;
    request.config.update(configChanges);
    return request;
}

} // namespace

fs::path segFormerFixture(std::string_view name)
{
    return fixture("segformer") / name;
}

Options tinyImageRun(const fs::path& output, const Options& changes)
{
    Options options =
        tinyRun(segFormerFixture("model"), output, {{"data", segFormerFixture("data").string()}, {"augment", false}});
    return options.overriddenBy(changes);
}

void writePair(const fs::path& folder, const std::string& name, const std::vector<std::uint32_t>& values)
{
    writeImage(folder / "images" / name, shapes(std::hash<std::string>()(name), Small).image);
    writeMask(folder / "annotations" / name, stripedMask(Small, values));
}

Evaluation evaluate(const fs::path& model, const fs::path& data, const Options& changes)
{
    return engine().evaluate(forModel(model, Options{{"data", data.string()}}.overriddenBy(changes)), {});
}

DeclaredSegFormer::DeclaredSegFormer(const std::string& name, std::int64_t classes, const Json& configChanges)
    : source(findModel(name, ModelFiles::Config, {}, TaskKind::ImageSegmentation))
    , request(requestFor(source, classes, configChanges))
    , model(buildForTask(*source.family, request))
    , task(*model, request, std::vector<std::int64_t>(classes, 1))
{
}

std::vector<PreparedExample> fixturePairs(ImageSize size)
{
    const Dataset dataset = openDataset({{"data", segFormerFixture("data").string()}}, DataUse::Training, {});
    std::vector<PreparedExample> examples;
    for (const std::int64_t row : dataset.rowsOf(Split::Train)) {
        examples.push_back({.row = row, .image = resized(imageOf(dataset, row), size), .mask = maskOf(dataset, row)});
    }
    return examples;
}

at::Tensor labelsIn(const fs::path& file)
{
    const std::string bytes = contentOf(file);
    const RawMask mask = decodeMask(std::as_bytes(std::span(bytes)), file.string());
    return at::tensor(std::vector<float>(mask.values.begin(), mask.values.end()))
        .view({mask.size.height, mask.size.width});
}

} // namespace headroom::test
