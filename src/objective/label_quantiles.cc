#include "src/objective/label_quantiles.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "src/sketch/joint_distributions.h"

namespace reproboost {
namespace {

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
std::vector<float> LabelQuantiles(LabelPasses& passes, size_t target, std::span<const float> alphas,
                                  bool may_interpolate) {
  const RowData& data = passes.data();
  const auto labels = OverWorkers(passes.Sort(target), data.workers());
  const ColumnTotal total = labels->Totals().front();
  const uint64_t largest = data.workers().Max(data.largest_weight_units());
  const auto quantile =
      may_interpolate && total.entries * largest == total.weight ? Interpolated : Reached;
  std::vector<float> quantiles;
  for (const float alpha : alphas) quantiles.push_back(quantile(*labels, total, alpha));
  return quantiles;
}

}  // namespace reproboost
