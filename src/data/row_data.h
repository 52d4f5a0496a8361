#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "src/collective/workers.h"
#include "src/data/array_view.h"
#include "src/runtime/limits.h"

namespace reproboost {

using RowIndex = uint32_t;
static_assert(kMaxRows <= std::numeric_limits<RowIndex>::max());

// How many columns of each a table has.
struct RowFields {
  size_t labels;
  size_t weights;
  size_t base_margins;
  size_t ids;
};

struct RowInputs {
  std::vector<ArrayView> labels;  // One for each target.
  std::optional<ArrayView> weights;
  std::vector<ArrayView> base_margins;  // One for each output.
  std::optional<ArrayView> ids;

  RowFields fields() const {
    return {labels.size(), weights ? 1U : 0U, base_margins.size(), ids ? 1U : 0U};
  }
};

size_t CheckedRowCount(size_t rows);
ArrayView RequireIntegerIds(const ArrayView& ids);

// All that a table says about its rows but the features, checked and copied. Whatever was not
// given is empty. The rows are this worker's, and the totals those of all workers.
class RowData {
 public:
  RowData(size_t rows, const RowInputs& inputs, std::shared_ptr<Workers> workers);

  Workers& workers() const { return *workers_; }
  // Throws unless some worker has a row with weight.
  void RequireRows() const;

  size_t rows() const { return rows_; }
  size_t weighted_rows() const { return weighted_rows_; }  // Those whose weight is not zero.
  size_t total_weighted_rows() const { return total_weighted_rows_; }
  const RowFields& fields() const { return fields_; }
  size_t targets() const { return fields_.labels; }
  size_t margin_columns() const { return fields_.base_margins; }

  // All rows of target 0, then all rows of target 1, and so on. Likewise the base margins.
  std::span<const float> labels() const { return labels_; }
  std::span<const float> base_margins() const { return base_margins_; }
  std::span<const float> Labels(size_t target) const {
    return labels().subspan(target * rows_, rows_);
  }
  std::span<const float> BaseMargins(size_t output) const {
    return base_margins().subspan(output * rows_, rows_);
  }

  std::span<const float> weights() const { return weights_; }
  float Weight(size_t row) const { return weights_.empty() ? 1 : weights_[row]; }
  double total_weight() const { return total_weight_; }
  // The weights in one limb, as the cuts count them.
  std::span<const uint32_t> weight_units() const { return weight_units_; }

  std::span<const uint64_t> ids() const { return ids_; }

 protected:
  // Views of these rows. Without rows, they can have any fields.
  RowInputs AsInputs(const RowFields& fields) const;

 private:
  void ReadWeights(const ArrayView& weights);
  void ReadIds(const ArrayView& ids);

  std::shared_ptr<Workers> workers_;
  RowFields fields_;
  size_t rows_;
  size_t total_rows_;
  size_t weighted_rows_;
  size_t total_weighted_rows_;
  double total_weight_;
  std::vector<float> labels_;
  std::vector<float> base_margins_;
  std::vector<float> weights_;
  std::vector<uint32_t> weight_units_;
  std::vector<uint64_t> ids_;
};

}  // namespace reproboost
