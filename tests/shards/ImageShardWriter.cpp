#include "tests/shards/ImageShardWriter.h"

#include "core/Json.h"

#include <arrow/io/memory.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

namespace headroom::test {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::PrimitiveNode;

void writeValue(parquet::ColumnWriter& column, std::string_view value)
{
    const parquet::ByteArray bytes(value);
    static_cast<parquet::ByteArrayWriter&>(column).WriteBatch(1, nullptr, nullptr, &bytes);
}

} // namespace

std::string imageShardBytes(const std::vector<std::string>& columns, const std::vector<std::vector<std::string>>& rows,
                            std::int64_t groupRows)
{
    parquet::schema::NodeVector fields;
    Json metadata;
    for (const std::string& name : columns) {
        fields.push_back(GroupNode::Make(
            name, Repetition::REQUIRED,
            {PrimitiveNode::Make("bytes", Repetition::REQUIRED, LogicalType::None(), parquet::Type::BYTE_ARRAY),
             PrimitiveNode::Make("path", Repetition::REQUIRED, LogicalType::String(), parquet::Type::BYTE_ARRAY)}));
        metadata["info"]["features"][name]["_type"] = "Image";
    }
    const auto sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
    const auto writer = parquet::ParquetFileWriter::Open(
        sink, std::static_pointer_cast<GroupNode>(GroupNode::Make("schema", Repetition::REQUIRED, fields)),
        parquet::default_writer_properties(), arrow::key_value_metadata({"huggingface"}, {metadata.dump()}));
    parquet::RowGroupWriter* group = nullptr;
    for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
        group = row % groupRows == 0 ? writer->AppendBufferedRowGroup() : group;
        for (int column = 0; column < std::ssize(columns); ++column) {
            writeValue(*group->column(2 * column), rows[row][column]);
            writeValue(*group->column((2 * column) + 1), fmt::format("{}-{}.png", columns[column], row));
        }
    }
    writer->Close();
    return sink->Finish().ValueOrDie()->ToString();
}

} // namespace headroom::test
