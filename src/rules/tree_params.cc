#include "src/rules/tree_params.h"

#include <limits>
#include <string>
#include <type_traits>

#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

constexpr int64_t kMaxCount = std::numeric_limits<int32_t>::max();

// Calls visit(name, field, parse) for each numeric parameter.
template <typename Params, typename Visit>
void ForEachNumber(Params& params, Visit visit) {
  const auto amount = [](const Setting& given) { return given.NonNegative(); };
  const auto share = [](const Setting& given) { return given.Fraction(); };
  const auto limit = [](const Setting& given) { return given.Integer(0, kMaxCount); };
  visit("eta", params.eta, amount);
  visit("gamma", params.gamma, amount);
  visit("lambda", params.split.lambda, amount);
  visit("alpha", params.split.alpha, amount);
  visit("max_delta_step", params.split.max_delta_step, amount);
  visit("min_child_weight", params.split.min_child_weight, amount);
  // The highest is XGBoost 3.5's default.
  visit("max_cat_to_onehot", params.split.max_cat_to_onehot, [](const Setting& given) {
    return given.Integer(1, std::numeric_limits<uint32_t>::max());
  });
  visit("max_cat_threshold", params.split.max_cat_threshold,
        [](const Setting& given) { return given.Integer(1, kMaxCount); });
  visit("max_depth", params.max_depth, limit);
  visit("max_leaves", params.max_leaves, limit);
  visit("subsample", params.subsample, share);
  visit("colsample_bytree", params.colsample_bytree, share);
  visit("colsample_bylevel", params.colsample_bylevel, share);
  visit("colsample_bynode", params.colsample_bynode, share);
  visit("seed", params.seed, [](const Setting& given) {
    return given.Integer(std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max());
  });
}

}  // namespace

void TreeParams::Update(Settings& settings) {
  ForEachNumber(*this, [&](const char* name, auto& field, auto parse) {
    if (const auto given = settings.Take(name)) field = parse(*given);
  });
  if (const auto given = settings.Take("grow_policy")) {
    if (given->text != "depthwise" && given->text != "lossguide") {
      given->Require("depthwise or lossguide");
    }
    policy = given->text == "depthwise" ? GrowPolicy::kDepthwise : GrowPolicy::kLossguide;
  }
}

ParamTexts TreeParams::Texts() const {
  ParamTexts texts = {
      {"grow_policy", policy == GrowPolicy::kDepthwise ? "depthwise" : "lossguide"}};
  ForEachNumber(*this, [&]<typename Number>(const char* name, Number value, auto /*parse*/) {
    if constexpr (std::is_same_v<Number, float>) {
      texts.emplace_back(name, FloatText(value));
    } else {
      texts.emplace_back(name, std::to_string(value));
    }
  });
  return texts;
}

}  // namespace reproboost
