#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace reproboost {

// A column has one bin for each of its cuts. Bin i takes the values from cut i - 1 up to, but not
// including, cut i. The cuts of a categorical column are the codes that occur, one to a bin.
struct Cuts {
  std::vector<uint64_t> ptrs = {0};  // Column j has values[ptrs[j]] up to values[ptrs[j + 1]].
  std::vector<float> values;
  std::vector<float> min_values;  // Both extremes are 0 for a column with no values.
  std::vector<float> max_values;
  std::vector<bool> has_missing;
  std::vector<bool> is_categorical;
  size_t row_stride = 0;  // The most values that any row has.

  size_t columns() const { return min_values.size(); }
  std::span<const float> Of(size_t column) const {
    return std::span(values).subspan(ptrs[column], ptrs[column + 1] - ptrs[column]);
  }
  bool operator==(const Cuts&) const = default;
};

}  // namespace reproboost
