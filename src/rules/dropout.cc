#include "src/rules/dropout.h"

#include <algorithm>

#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

enum DropoutStep : size_t { kSkip, kEach, kOne };

float Chance(const Setting& given) {
  if (given.NonNegative() > 1) given.Require("from 0 to 1");
  return given.NonNegative();
}

}  // namespace

std::optional<DropoutParams> DropoutParams::Parse(Settings& settings) {
  DropoutParams params;
  params.rate = Chance(settings.TakeOr("rate_drop", "0"));
  params.drops_one = settings.TakeOr("one_drop", "0").Flag();
  const bool drops = params.rate > 0 || params.drops_one;
  if (settings.TakeOr("booster", "gbtree").text != "dart" && !drops) return std::nullopt;
  params.skip = Chance(settings.TakeOr("skip_drop", "0"));
  params.is_by_weight = settings.TakeEither("sample_type", "uniform", "weighted");
  params.normalizes_as_forest = settings.TakeEither("normalize_type", "tree", "forest");
  return drops ? std::optional(params) : std::nullopt;
}

ParamTexts DropoutParams::Texts() const {
  return {{"rate_drop", FloatText(rate)},
          {"skip_drop", FloatText(skip)},
          {"one_drop", drops_one ? "1" : "0"},
          {"sample_type", is_by_weight ? "weighted" : "uniform"},
          {"normalize_type", normalizes_as_forest ? "forest" : "tree"}};
}

Drop DropoutParams::Draw(std::span<const float> weights, size_t kept, float eta,
                         const TreeSample& round) const {
  Drop drop;
  if (weights.size() <= kept || ShareOfHash(round.ForDropout(kSkip)) <= skip) return drop;
  const auto stake = [&](size_t tree) { return is_by_weight ? double{weights[tree]} : 1; };
  double total = 0;
  for (size_t tree = kept; tree < weights.size(); ++tree) total += stake(tree);
  const double mean = total / static_cast<double>(weights.size() - kept);
  for (size_t tree = kept; tree < weights.size(); ++tree) {
    if (ShareOfHash(Extend(round.ForDropout(kEach), Mix(tree))) <= rate * stake(tree) / mean) {
      drop.trees.push_back(tree);
    }
  }
  if (drop.trees.empty() && !drops_one) return drop;
  if (drop.trees.empty()) {
    const double mark = ShareOfHash(round.ForDropout(kOne)) * total;
    size_t tree = kept;
    for (double passed = stake(tree); passed < mark && tree + 1 < weights.size();)
      passed += stake(++tree);
    drop.trees = {tree};
  }
  const double count = normalizes_as_forest ? 1 : static_cast<double>(drop.trees.size());
  drop.factor = static_cast<float>(count / (count + eta));
  drop.new_weight = static_cast<float>(1 / (count + eta));
  return drop;
}

}  // namespace reproboost
