#include "src/data/disk_batches.h"

#include <algorithm>
#include <span>

#include "src/data/batch_reader.h"

namespace reproboost {
namespace {

constexpr size_t kBlockValues = size_t{1} << 22;

}  // namespace

void DiskBatches::Add(const Batch& batch) {
  const BatchShape shape = ShapeOf(batch);
  if (const auto* dense = std::get_if<DenseBatch>(&batch)) return AddDense(*dense);
  // The reader checks these later, so no index may be narrowed.
  const auto& csr = std::get<CsrBatch>(batch);
  blocks_.push_back({shape.rows, shape.columns, Write<float>(csr.values),
                     Write<int64_t>(csr.offsets),
                     csr.indices.type == ElementType::kInt32 ? Write<int32_t>(csr.indices)
                                                             : Write<int64_t>(csr.indices)});
}

bool DiskBatches::is_columnar() const {
  return std::ranges::all_of(blocks_, [](const Block& block) { return block.offsets.size == 0; });
}

void DiskBatches::ForEach(const std::function<void(const Batch&)>& visit) const {
  for (const Block& block : blocks_) {
    if (block.offsets.size != 0) {
      visit(CsrBatch{block.columns, ViewOf(block.offsets), ViewOf(block.indices),
                     ViewOf(block.values)});
      continue;
    }
    DenseBatch dense{block.rows, std::vector<ArrayView>(block.columns)};
    for (size_t column = 0; column < block.columns; ++column) {
      dense.columns[column] =
          ViewOf({block.values.start + column * block.rows * sizeof(float), block.rows});
    }
    visit(Batch(std::move(dense)));
  }
}

void DiskBatches::AddDense(const DenseBatch& batch) {
  const size_t columns = batch.columns.size();
  const DenseCopier copier(batch);
  const Range all{0, batch.rows};
  const size_t block_rows = std::max(kStripRows, kBlockValues / columns);
  HostBuffer<float> values(std::min(block_rows, batch.rows) * columns);
  for (size_t index = 0; index < all.ChunkCount(block_rows); ++index) {
    const Range rows = all.Chunk(block_rows, index);
    for (size_t part = 0; part < rows.ChunkCount(kStripRows); ++part) {
      copier.Copy(rows.Chunk(kStripRows, part), {0, columns}, &values[part * kStripRows],
                  rows.size());
    }
    const size_t start = file_.Append(std::as_bytes(values.span({0, rows.size() * columns})));
    blocks_.push_back({rows.size(), columns, {start}});
  }
}

template <typename T>
DiskBatches::Extent DiskBatches::Write(const ArrayView& array) {
  const Extent extent{file_.Append({}), array.size, ElementTypeOf<T>()};
  const Range all{0, array.size};
  HostBuffer<T> buffer(std::min(array.size, kBlockValues));
  for (size_t index = 0; index < all.ChunkCount(kBlockValues); ++index) {
    const Range chunk = all.Chunk(kBlockValues, index);
    array.CopyTo(chunk.begin, buffer.span({0, chunk.size()}));
    file_.Append(std::as_bytes(buffer.span({0, chunk.size()})));
  }
  return extent;
}

ArrayView DiskBatches::ViewOf(Extent extent) const {
  const ptrdiff_t stride = extent.type == ElementType::kInt64 ? 8 : 4;
  return {bytes_.data() + extent.start, extent.size, stride, extent.type};
}

}  // namespace reproboost
