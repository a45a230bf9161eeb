#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace headroom::test {

/// A Parquet file's bytes, as the datasets library writes columns of the feature Image. A row has a file's bytes for
/// each of `columns`, and their paths are COLUMN-ROW.png.
std::string imageShardBytes(const std::vector<std::string>& columns, const std::vector<std::vector<std::string>>& rows,
                            std::int64_t groupRows = 100);

} // namespace headroom::test
