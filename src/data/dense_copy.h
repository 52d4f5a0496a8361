// Copies a dense batch's values into columns of floats, whatever its layout.
#pragma once

#include <cstddef>

#include "src/data/batch.h"
#include "src/runtime/range.h"

namespace reproboost {

// Few enough rows that, in C order, the next column finds them still in the cache.
inline constexpr size_t kStripRows = 256;

class DenseCopier {
 public:
  // The batch must outlive this.
  explicit DenseCopier(const DenseBatch& batch);

  // Rows are counted within the batch, and should be one strip at most.
  void Copy(Range rows, Range columns, float* out, size_t column_stride) const;

 private:
  const DenseBatch* batch_;
  bool is_in_c_order_;
};

}  // namespace reproboost
