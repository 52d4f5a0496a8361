#include "src/objective/label_quantiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "src/sketch/host_runs.h"
#include "src/sketch/joint_distributions.h"

namespace reproboost {
namespace {

uint32_t UnitsOf(const RowData& data, size_t row) {
  return data.weights().empty() ? 1 : data.weight_units()[row];
}

class SortedLabels final : public HostRuns {
 public:
  SortedLabels(const RowData& data, const Context& context) : HostRuns(1, context) {
    std::vector<std::pair<uint32_t, uint32_t>> entries;
    for (size_t row = 0; row < data.rows(); ++row) {
      const uint32_t units = UnitsOf(data, row);
      if (units > 0) entries.emplace_back(OrderedKey(data.labels()[row]), units);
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

bool HasEqualWeights(const RowData& data, ColumnTotal total) {
  uint32_t largest = 0;
  for (size_t row = 0; row < data.rows(); ++row) largest = std::max(largest, UnitsOf(data, row));
  return total.entries * data.workers().Max(largest) == total.weight;
}

float Interpolated(Distributions& labels, ColumnTotal total, double alpha) {
  const auto count = static_cast<double>(total.entries);
  const double place = std::clamp(alpha * (count + 1), 1.0, count) - 1;
  const auto below = static_cast<uint64_t>(place);
  const uint64_t units = total.weight / total.entries;
  const auto found = labels.Select(std::array{
      RankQuery{0, below * units}, RankQuery{0, std::min(below + 1, total.entries - 1) * units}});
  const float low = found[0].value;
  return static_cast<float>(low + (place - std::floor(place)) * (found[1].value - low));
}

// The first label at which the weight seen reaches that share.
float Reached(Distributions& labels, ColumnTotal total, double alpha) {
  const double share = alpha * static_cast<double>(total.weight);
  const uint64_t rank = PartitionPoint(
      {0, total.weight - 1}, [&](uint64_t own) { return static_cast<double>(own + 1) < share; });
  return labels.Select(std::array{RankQuery{0, rank}}).front().value;
}

}  // namespace

// XGBoost interpolates only if no weights are given. Here equal weights count as none.
std::vector<float> LabelQuantiles(const RowData& data, std::span<const float> alphas) {
  const Context context(1);
  const auto labels = OverWorkers(std::make_unique<SortedLabels>(data, context), data.workers());
  const ColumnTotal total = labels->Totals().front();
  const auto quantile = HasEqualWeights(data, total) ? Interpolated : Reached;
  std::vector<float> quantiles;
  for (const float alpha : alphas) quantiles.push_back(quantile(*labels, total, alpha));
  return quantiles;
}

}  // namespace reproboost
