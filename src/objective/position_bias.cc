#include "src/objective/position_bias.h"

#include "src/collective/joint_sums.h"
#include "src/numeric/elementary.h"
#include "src/objective/pair_rule.h"

namespace reproboost {

void UpdateBias(ByPosition<float>& bias, const ByPosition<ExactSum>& costs, float norm,
                Workers& workers) {
  for (size_t side = 0; side < bias.size(); ++side) {
    std::vector<double> totals;
    for (const ExactSum& own : costs[side]) totals.push_back(JointSum(workers, own).Round());
    if (totals.front() < PairRule::kLeastBias) continue;
    for (size_t position = 0; position < totals.size(); ++position) {
      const double ratio = totals[position] / totals.front();
      bias[side][position] = ratio > 0 ? Exp(static_cast<float>(WideLog(ratio) / (1.0 + norm))) : 0;
    }
  }
}

}  // namespace reproboost
