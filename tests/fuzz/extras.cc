#include <array>
#include <cmath>
#include <vector>

#include "tests/fuzz/targets.h"
#include "tests/fuzz/training.h"

namespace reproboost::fuzz {
namespace {

// A valid list, with perhaps an awkward value, and perhaps of another length.
std::vector<double> Edited(std::vector<double> values, Choices& choices) {
  if (choices.OneIn(3)) {
    values[choices.Below(values.size())] =
        choices.OneIn(2) ? static_cast<double>(choices.AwkwardInteger())
                         : choices.Among<double>({NAN, INFINITY, -INFINITY, 0.5, 1e-45, 1e300});
  }
  if (choices.OneIn(16)) values.resize(choices.Below(2 * values.size()));
  values.shrink_to_fit();
  return values;
}

}  // namespace

bool TryExtras(Choices& choices) {
  const std::array lists = {
      Edited(std::vector<double>(kSmallRows, 7), choices), Edited({5, 0, 12, 7}, choices),
      Edited(std::vector<double>(kSmallRows, 1), choices),
      Edited(std::vector<double>(kSmallRows, 2), choices), Edited({1, 2, 3}, choices)};
  std::array<RbArray, 5> arrays{};
  for (size_t i = 0; i < lists.size(); ++i) {
    arrays[i] = {lists[i].data(), lists[i].size(), sizeof(double), RB_FLOAT64, nullptr};
  }
  const auto maybe = [&](size_t i) { return choices.OneIn(3) ? &arrays[i] : nullptr; };
  const RbDatasetExtras extras{maybe(0), maybe(1), &arrays[2], &arrays[3], maybe(4)};
  RbDataset* made = nullptr;
  if (!Succeeds(RbDatasetExtend(SmallDataset(), &extras, &made))) return false;
  const OwnedDataset dataset(made, RbDatasetFree);
  const char* objective = choices.Among({"rank:ndcg", "rank:map", "survival:aft"});
  return Train(made, {{"objective", objective}, {"colsample_bynode", "0.7"}}).has_value();
}

}  // namespace reproboost::fuzz
