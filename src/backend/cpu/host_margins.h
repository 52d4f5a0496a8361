#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/margins.h"
#include "src/data/row_data.h"
#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// The Margins part of a Workspace or a ValueTable.
template <typename Interface>
class HostMargins : public Interface {
 public:
  HostMargins(const RowData& data, size_t outputs, const Context& context)
      : data_(data), outputs_(outputs), context_(context), margins_(outputs * data.rows()) {}

  size_t rows() const final { return data_.rows(); }

  void SetMargins(size_t output, std::span<const float> values) final {
    std::ranges::copy(values, margins(output));
  }

  void FillMargins(size_t output, float margin) final {
    std::fill_n(margins(output), rows(), margin);
  }

  void UseBaseMargins(size_t output) final { SetMargins(output, data_.BaseMargins(output)); }

  std::vector<float> ReadMargins(size_t output) final {
    return {margins(output), margins(output) + rows()};
  }

  ExactSum SumTerms(const Term& term) final {
    const Term::Rows all{rows(), outputs_, margins(0), labels(0), weights()};
    std::vector<ExactSum> by_thread(context_.threads());
    context_.ParallelForChunks({0, rows()}, kChunkRows, [&](Range chunk, size_t thread) {
      ExactSum sum;
      for (size_t row = chunk.begin; row < chunk.end; ++row) sum.Add(term.Weighted(all, row));
      by_thread[thread].Merge(sum.words());
    });
    ExactSum total;
    for (const ExactSum& part : by_thread) total.Merge(part.words());
    return total;
  }

 protected:
  static constexpr size_t kChunkRows = 8192;

  const Context& context() const { return context_; }
  float* margins(size_t output) { return margins_.data() + output * rows(); }
  const float* labels(size_t target) const { return data_.Labels(target).data(); }
  const float* weights() const { return data_.view().weights; }

 private:
  const RowData& data_;
  size_t outputs_;
  const Context& context_;
  HostBuffer<float> margins_;
};

}  // namespace reproboost::cpu
