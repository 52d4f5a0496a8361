#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "src/data/row_view.h"
#include "src/numeric/exact_sum.h"

namespace reproboost {

// What a RowView points to. Whatever was not given is empty.
struct RowValues {
  std::vector<float> labels;
  std::vector<float> base_margins;
  std::vector<float> weights;
  std::vector<uint32_t> weight_units;
  std::vector<uint64_t> ids;
};

struct WeightSummary {
  size_t weighted_rows;  // Those whose weight is not zero.
  uint32_t largest_units;
  ExactSum total;
};

// Labels, weights, base margins and ids that were given on a GPU, and were converted there.
class DeviceRows {
 public:
  virtual ~DeviceRows() = default;

  virtual int ordinal() const = 0;
  virtual RowView view() const = 0;
  // Empty if a value is bad, so that the host finds it and names it.
  virtual std::optional<WeightSummary> summary() const = 0;
  virtual RowValues CopyToHost() const = 0;
};

}  // namespace reproboost
