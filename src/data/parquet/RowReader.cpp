#include "data/ThreadStop.h"
#include "data/parquet/OpenGroups.h"
#include "data/parquet/Rows.h"
#include "hub/HubConnection.h"

namespace headroom {
namespace {

class RowReader final : public BlockReader {
public:
    explicit RowReader(const std::filesystem::path& root)
        : m_groups(root, RowFinder::usualSound, "sound")
    {
    }

    Waveform read(const Entry& entry, const DecodeRequest& request) const override
    {
        try {
            return m_groups.rowOf(entry, {.stop = ThreadStop::token()}).decode(request);
        } catch (const HubRefusal& refusal) {
            throw failure("{}", refusal.what()); // no reason to skip the example
        }
    }

private:
    OpenGroups m_groups;
};

} // namespace

std::shared_ptr<const BlockReader> rowReader(const std::filesystem::path& root)
{
    return std::make_shared<RowReader>(root);
}

} // namespace headroom
