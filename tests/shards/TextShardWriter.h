#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace headroom::test {

struct PairRow {
    std::string en;
    std::string de;
    std::vector<std::string> notes;
};

/// A Parquet file's bytes, not compressed, with the columns translation.de, translation.en and the list `notes`.
std::string pairShardBytes(const std::vector<PairRow>& rows, std::int64_t groupRows = 100);

} // namespace headroom::test
