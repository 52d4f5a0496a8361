#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "src/collective/workers.h"
#include "src/data/array_view.h"
#include "src/data/device_rows.h"
#include "src/data/extra_inputs.h"
#include "src/data/queries.h"
#include "src/runtime/limits.h"

namespace reproboost {

// How many columns of each a table has.
struct RowFields {
  size_t labels;
  size_t weights;
  size_t base_margins;
  size_t ids;
  size_t queries = 0;
  size_t bounds = 0;
};

struct RowInputs {
  std::vector<ArrayView> labels;  // One for each target.
  std::optional<ArrayView> weights;
  std::vector<ArrayView> base_margins;  // One for each output.
  std::optional<ArrayView> ids;
  // If set, it has read all of those, of which only the number counts.
  std::shared_ptr<const DeviceRows> on_device = {};

  RowFields fields() const {
    return {labels.size(), weights ? 1U : 0U, base_margins.size(), ids ? 1U : 0U};
  }
};

size_t CheckedRowCount(size_t rows);
// Throws unless each array has one value for each row, and the ids are integers.
void CheckShapes(const RowInputs& inputs, size_t rows);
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

  double total_weight() const { return total_weight_; }
  uint32_t largest_weight_units() const { return largest_units_; }

  // Null unless the values were given on a GPU. The rest then copy them to the host on first use.
  const std::shared_ptr<const DeviceRows>& rows_on_device() const { return on_device_; }
  RowView view() const;
  // All rows of target 0, then all rows of target 1, and so on. Likewise the base margins.
  std::span<const float> labels() const { return values().labels; }
  std::span<const float> base_margins() const { return values().base_margins; }
  std::span<const float> Labels(size_t target) const {
    return labels().subspan(target * rows_, rows_);
  }
  std::span<const float> BaseMargins(size_t output) const {
    return base_margins().subspan(output * rows_, rows_);
  }
  std::span<const float> weights() const { return values().weights; }
  std::span<const uint32_t> weight_units() const { return values().weight_units; }
  std::span<const uint64_t> ids() const { return values().ids; }

  // These are always on the host.
  const Queries* queries() const { return queries_.get(); }  // Null if none were given.
  std::span<const float> bounds() const { return bounds_ ? *bounds_ : std::span<const float>(); }

 protected:
  // Views of these rows. Without rows, they can have any fields.
  RowInputs AsInputs(const RowFields& fields) const;
  void AddExtras(const ExtraInputs& inputs);
  // Those of a share of a table with these fields.
  void TakeExtras(const RowData& share, const RowFields& fields);

 private:
  struct HostCopy {
    std::once_flag is_made;
    RowValues values;
  };

  const RowValues& values() const;
  void Read(const RowInputs& inputs);
  WeightSummary ReadWeights(const ArrayView& weights);
  void Adopt(const WeightSummary& summary);
  void ReadIds(const ArrayView& ids);

  std::shared_ptr<Workers> workers_;
  RowFields fields_;
  size_t rows_;
  size_t total_rows_;
  size_t weighted_rows_;
  size_t total_weighted_rows_;
  double total_weight_;
  uint32_t largest_units_ = 1;
  std::shared_ptr<const DeviceRows> on_device_;
  std::shared_ptr<const Queries> queries_;
  std::shared_ptr<const std::vector<float>> bounds_;
  std::shared_ptr<HostCopy> host_ = std::make_shared<HostCopy>();
};

}  // namespace reproboost
