#pragma once

#include "engine/tasks/Segmentation.h"
#include "tests/engine/Tiny.h"

namespace headroom::test {

/// A file or folder that tests/reference/make_segformer_fixtures.py wrote.
std::filesystem::path segFormerFixture(std::string_view name);

/// For training the tiny SegFormer on its own data, as tinyRun().
Options tinyImageRun(const std::filesystem::path& output, const Options& changes = {});

inline constexpr ImageSize Small{.width = 48, .height = 40};

/// Under `folder`, a Small image that follows from its name, and a mask that is stripes of these values.
void writePair(const std::filesystem::path& folder, const std::string& name, const std::vector<std::uint32_t>& values);

Evaluation evaluate(const std::filesystem::path& model, const std::filesystem::path& data, const Options& changes = {});

/// A SegFormer and its task, with no weights yet.
struct DeclaredSegFormer {
    /// `configChanges` are applied to the model's config.
    DeclaredSegFormer(const std::string& name, std::int64_t classes, const Json& configChanges = Json::object());

    ModelSource source;
    ModelRequest request;
    std::unique_ptr<Model> model;
    Segmentation task;
};

/// The fixture's training pairs, with the images at this size and the masks at their own.
std::vector<PreparedExample> fixturePairs(ImageSize size);

/// The labels of a mask that `predict` wrote, as [height, width] floats.
at::Tensor labelsIn(const std::filesystem::path& file);

} // namespace headroom::test
