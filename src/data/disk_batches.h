#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "src/data/batch.h"
#include "src/runtime/cache_file.h"
#include "src/runtime/host_buffer.h"

namespace reproboost {

// A copy of some batches on disk, as float32. Dense ones lie column by column in blocks of rows, so
// that a pass reads only the columns it asks for.
class DiskBatches final : public BatchSource {
 public:
  explicit DiskBatches(const std::string& cache_prefix) : file_(cache_prefix) {}

  void Add(const Batch& batch);
  // After the last Add, and before the first pass.
  void Seal() { bytes_ = file_.Map<std::byte>(); }

  bool is_columnar() const override;
  void ForEach(const std::function<void(const Batch&)>& visit) const override;

 private:
  struct Extent {
    size_t start = 0;
    size_t size = 0;
    ElementType type = ElementType::kFloat32;
  };
  struct Block {
    size_t rows;
    size_t columns;
    Extent values;
    Extent offsets = {};  // Empty, as is the next, in a dense block.
    Extent indices = {};
  };

  void AddDense(const DenseBatch& batch);
  template <typename T>
  Extent Write(const ArrayView& array);
  ArrayView ViewOf(Extent extent) const;

  CacheFile file_;
  std::vector<Block> blocks_;
  HostBuffer<std::byte> bytes_;
};

}  // namespace reproboost
