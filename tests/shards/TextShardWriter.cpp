#include "tests/shards/TextShardWriter.h"

#include <arrow/io/memory.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <span>

namespace headroom::test {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;

std::shared_ptr<GroupNode> pairSchema()
{
    const auto text = [](const char* name) {
        return parquet::schema::PrimitiveNode::Make(name, Repetition::REQUIRED, LogicalType::String(),
                                                    parquet::Type::BYTE_ARRAY);
    };
    const auto items = GroupNode::Make("list", Repetition::REPEATED, {text("element")});
    return std::static_pointer_cast<GroupNode>(
        GroupNode::Make("schema", Repetition::REQUIRED,
                        {GroupNode::Make("translation", Repetition::REQUIRED, {text("de"), text("en")}),
                         GroupNode::Make("notes", Repetition::REQUIRED, {items}, LogicalType::List())}));
}

void writeCell(parquet::ColumnWriter& column, std::span<const std::string> items)
{
    std::vector<parquet::ByteArray> values;
    for (const std::string_view item : items) {
        values.emplace_back(item);
    }
    const std::vector<std::int16_t> levels(std::max<std::size_t>(items.size(), 1), items.empty() ? 0 : 1);
    std::vector<std::int16_t> repeats{0};
    repeats.resize(levels.size(), 1);
    static_cast<parquet::ByteArrayWriter&>(column).WriteBatch(std::ssize(levels), levels.data(), repeats.data(),
                                                              values.data());
}

} // namespace

std::string pairShardBytes(const std::vector<PairRow>& rows, std::int64_t groupRows)
{
    const auto sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
    const auto writer = parquet::ParquetFileWriter::Open(sink, pairSchema());
    parquet::RowGroupWriter* group = nullptr;
    for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
        group = row % groupRows == 0 ? writer->AppendBufferedRowGroup() : group;
        writeCell(*group->column(0), {&rows[row].de, 1});
        writeCell(*group->column(1), {&rows[row].en, 1});
        writeCell(*group->column(2), rows[row].notes);
    }
    writer->Close();
    return sink->Finish().ValueOrDie()->ToString();
}

} // namespace headroom::test
