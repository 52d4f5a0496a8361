#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "src/backend/cpu/host_place.h"
#include "src/backend/margins.h"
#include "src/data/row_data.h"
#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// The Margins part of a Workspace or a ValueTable.
template <typename Interface>
class HostMargins : public Interface {
 public:
  HostMargins(const RowData& data, size_t outputs, SimdTarget target, const Context& context)
      : data_(data),
        outputs_(outputs),
        context_(context),
        place_(context, target),
        margins_(std::make_shared<HostBuffer<float>>(outputs * data.rows())) {}

  size_t rows() const final { return data_.rows(); }

  void SetMargins(size_t output, std::span<const float> values) final {
    std::ranges::copy(values, margins(output));
  }

  void FillMargins(size_t output, float margin) final {
    context_.ParallelForChunks({0, rows()}, kChunkRows, [&](Range own, size_t /*thread*/) {
      std::fill_n(margins(output) + own.begin, own.size(), margin);
    });
  }

  void UseBaseMargins(size_t output) final { SetMargins(output, data_.BaseMargins(output)); }

  std::vector<float> ReadMargins(size_t output) final {
    return {margins(output), margins(output) + rows()};
  }

  const float* MarginsInPlace() final { return margins(0); }

  ExactSum SumTerms(const Term& term) final {
    const Term::Rows all{rows(), outputs_, margins(0), labels(0), weights(), bounds()};
    return place_.Sum("sum a metric", rows(), [&](size_t row) { return term.Weighted(all, row); });
  }

 protected:
  static constexpr size_t kChunkRows = 8192;

  // On the other's margins.
  HostMargins(const HostMargins& other, SimdTarget target, const Context& context)
      : data_(other.data_),
        outputs_(other.outputs_),
        context_(context),
        place_(context, target),
        margins_(other.margins_) {}

  const Context& context() const { return context_; }
  float* margins(size_t output) { return margins_->data() + output * rows(); }
  const float* labels(size_t target) const { return data_.labels().data() + target * rows(); }
  const float* weights() const { return data_.view().weights; }
  const float* bounds() const { return data_.view().bounds; }
  const HostPlace& place() const { return place_; }

 private:
  const RowData& data_;
  size_t outputs_;
  const Context& context_;
  HostPlace place_;
  std::shared_ptr<HostBuffer<float>> margins_;
};

}  // namespace reproboost::cpu
