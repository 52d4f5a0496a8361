#include "src/objective/label_passes.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "src/runtime/error.h"
#include "src/sketch/host_runs.h"

namespace reproboost {
namespace {

class SortedLabels final : public HostRuns {
 public:
  SortedLabels(const RowView& data, size_t target, const Context& context) : HostRuns(1, context) {
    std::vector<std::pair<uint32_t, uint32_t>> entries;
    for (size_t row = 0; row < data.count; ++row) {
      if (data.Units(row) > 0)
        entries.emplace_back(OrderedKey(data.Label(target, row)), data.Units(row));
    }
    std::ranges::sort(entries);
    for (const auto& [key, units] : entries) {
      keys_.push_back(key);
      running_weight_.push_back(running_weight_.back() + units);
    }
    SetRun(0, {keys_.data(), running_weight_.data(), keys_.size()});
  }

 private:
  std::vector<uint32_t> keys_;
  std::vector<uint64_t> running_weight_ = {0};
};

}  // namespace

std::optional<size_t> LabelPasses::FirstOutside(LabelRange range, size_t classes) {
  const std::span<const float> all = data_.labels();
  const auto found =
      std::ranges::find_if(all, [&](float label) { return !IsInRange(label, range, classes); });
  return found == all.end() ? std::nullopt : std::optional<size_t>(found - all.begin());
}

ExactSum LabelPasses::Sum(const LabelTerm& term) {
  const RowView rows = data_.view();
  // Neighbouring rows often change the same words, and would wait for one another.
  std::array<ExactSum, 4> parts;
  for (size_t row = 0; row < rows.count; ++row) parts[row % parts.size()].Add(term.Of(rows, row));
  ExactSum total;
  for (const ExactSum& part : parts) total.Merge(part.words());
  return total;
}

std::array<ExactSum, 2> LabelPasses::SumGradients(const Loss& loss, size_t target, float margin) {
  const RowView rows = data_.view();
  std::array<ExactSum, 2> totals;
  const auto add_all = [&](auto chosen) {
    for (size_t row = 0; row < rows.count; ++row) {
      const auto [g, h] = GradientAt(chosen, margin, rows.Label(target, row), rows.Weight(row));
      if (!std::isfinite(g) || !std::isfinite(h)) {
        Reject("row ", row, ": the gradient is not finite; scale labels or weights down");
      }
      totals[0].Add(g);
      totals[1].Add(h);
    }
  };
  std::visit(add_all, loss);
  return totals;
}

std::vector<ExactSum> LabelPasses::ClassWeights(size_t classes) {
  const RowView rows = data_.view();
  std::vector<ExactSum> weights(classes);
  for (size_t row = 0; row < rows.count; ++row) {
    weights[static_cast<size_t>(rows.Label(0, row))].Add(rows.Weight(row));
  }
  return weights;
}

std::unique_ptr<LocalDistributions> LabelPasses::Sort(size_t target) {
  return std::make_unique<SortedLabels>(data_.view(), target, one_thread_);
}

}  // namespace reproboost
