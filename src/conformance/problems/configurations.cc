#include "src/conformance/problems/configurations.h"

#include <cfloat>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {

// Golden digests pin these. To cover something new, add a line and leave the others as they are.
// NOLINTNEXTLINE(readability-function-size): it is one table.
std::span<const Configuration> Configurations() {
  using enum ValueType;
  using enum Distribution;
  constexpr Margin kFloat = kFloat64Margin;
  constexpr Margin kExact = kIntegerMargin;
  constexpr InputSpec kTwoClasses{kU8, 0, 1, kUniform, kExact};
  constexpr InputSpec kThreeClasses{kU8, 0, 2, kUniform, kExact};
  constexpr InputSpec kRealLabels{kF32, -10, 10, kUniform, kFloat};
  constexpr StockCutsCheck kNearStock{20, kRankMargin};
  const ParamTexts::value_type logistic = {"objective", "binary:logistic"};
  const ParamTexts::value_type softmax = {"objective", "multi:softprob"};
  const ParamTexts::value_type shallow = {"max_depth", "4"};
  constexpr InputSpec kPlainFeatures{kF32, -1, 1, kUniform, kFloat, 0.1};
  constexpr InputSpec kSomeWeights{kF32, 0.5F, 3, kUniform, kFloat, 0.1};
  constexpr TableSpec kAmounts{
      400, 2, kPlainFeatures, {kF32, 0.25F, 30, kLogUniform, kFloat}, kSomeWeights};
  constexpr TableSpec kVerdicts{400, 2, kPlainFeatures, kTwoClasses};
  const auto queries = [&](InputSpec labels, std::optional<InputSpec> weights = std::nullopt) {
    return TableSpec{300, 3, kPlainFeatures, labels, weights, 0, /*queries=*/14};
  };
  TableSpec intervals = kAmounts;
  intervals.has_bounds = true;
  const TableSpec favoured{.rows = 400,
                           .columns = 4,
                           .features = kPlainFeatures,
                           .labels = kTwoClasses,
                           .has_feature_weights = true};
  const TableSpec ids{
      600, 4, kPlainFeatures, kThreeClasses, kSomeWeights, /*categorical_columns=*/3};
  const ParamTexts::value_type vectors = {"multi_strategy", "multi_output_tree"};
  const ParamTexts::value_type by_gradients = {"sampling_method", "gradient_based"};
  const ParamTexts::value_type light = {"min_child_weight", "0.01"};
  const auto fit = [](const char* objective, ParamTexts more = {}) {
    more.insert(more.end(), {{"objective", objective}, {"max_depth", "3"}, {"max_bin", "16"}});
    return more;
  };

  // clang-format off
  static const std::vector<Configuration> configurations = {
    // name          rows columns  features: type, range, distribution, margin, share missing
    //                             labels, and weights if any
    //               parameters, and the comparison with stock's cuts if any
    {"f32",          {3000, 9,     {kF32, -100, 100, kUniform, kFloat},
                                   kTwoClasses},
                     {logistic, shallow}, kNearStock},
    {"f16",          {2500, 5,     {kF16, -4, 4, kUniform, kFloat, 0.1},
                                   {kF16, -8, 8, kUniform, kFloat}},
                     {shallow, {"alpha", "0.5"}, {"lambda", "3"}, {"gamma", "2"}}, kNearStock},
    {"u8",           {3000, 4,     {kU8, 0, 255, kUniform, kExact},
                                   kThreeClasses, InputSpec{kU8, 1, 5, kUniform, kExact}},
                     {softmax, {"num_class", "3"}, {"max_depth", "3"}}, StockCutsCheck{256, kExact}},
    {"heavy-tail",   {3000, 4,     {kF32, -1e30F, 1e30F, kHeavyTail, kFloat},
                                   {kF32, -1e12F, 1e12F, kHeavyTail, kFloat}},
                     {shallow, {"base_score", "0"}}, kNearStock},
    {"point-mass",   {4000, 4,     {kF32, -50, 50, kPointMass, kFloat},
                                   kTwoClasses},
                     {logistic, shallow, {"max_bin", "64"}, {"max_delta_step", "0.25"}}},
    {"sparse",       {2000, 60,    {kF32, -1, 1, kUniform, kFloat, 0.9},
                                   kThreeClasses},
                     {softmax, {"num_class", "3"}, {"max_depth", "3"}, {"max_bin", "32"}}},
    {"denormal",     {2000, 4,     {kF32, 0x1p-149F, 0x1p-120F, kLogUniform, kFloat},
                                   kRealLabels, InputSpec{kF32, 0x1p-149F, 1, kLogUniform, kFloat}},
                     {shallow, {"min_child_weight", "0"}, {"lambda", "0"}}},
    {"wide-weights", {3000, 4,     {kF32, 0, 1, kUniform, kFloat, 0.05},
                                   {kF32, -1e12F, 1e12F, kHeavyTail, kFloat},
                                   InputSpec{kF32, 1e-12F, 1e12F, kLogUniform, kFloat, 0.1}},
                     {shallow, {"base_score", "0"}}},
    {"wide-labels",  {1500, 3,     {kF32, 0, 1, kUniform, kFloat, 0.05},
                                   {kF32, 0x1p-60F, 0x1p54F, kLogUniform, kFloat}},
                     {shallow, {"base_score", "0"}}},
    {"many-bins",    {3000, 3,     {kF32, -FLT_MAX, FLT_MAX, kUniform, kFloat, 0.2},
                                   kRealLabels},
                     {shallow, {"max_bin", "1500"}}, kNearStock},
    {"large",        {16000, 70,   {kF32, -1, 1, kUniform, kFloat, 0.01},
                                   kTwoClasses},
                     {logistic, shallow}, kNearStock},
    {"sampled",      {1500, 6,     {kU8, 0, 1, kUniform, kExact, 0.1},
                                   kThreeClasses},
                     {softmax, {"num_class", "3"}, {"max_depth", "3"}, {"subsample", "0.6"},
                      {"colsample_bytree", "0.9"}, {"colsample_bylevel", "0.8"},
                      {"colsample_bynode", "0.8"}, {"num_parallel_tree", "2"}, {"seed", "-7"},
                      {"eval_metric", "merror"}}},
    {"categories",   {1500, 5,     kPlainFeatures,
                                   kRealLabels, kSomeWeights, /*categorical_columns=*/4},
                     {shallow, {"max_cat_threshold", "9"}, {"subsample", "0.9"}}},
    {"constrained",  {1000, 4,     kPlainFeatures,
                                   kRealLabels},
                     {{"grow_policy", "lossguide"}, {"max_leaves", "9"}, {"max_depth", "0"},
                      {"monotone_constraints", "(1,0,-1)"}, {"max_bin", "32"},
                      {"interaction_constraints", "[[0,2],[1,2,3]]"}}},
    // What differs between algorithm versions 1 and 2, as does "categories".
    {"no-gaps",      {1200, 4,     {kF32, -1, 1, kUniform, kFloat},
                                   kTwoClasses, std::nullopt, /*categorical_columns=*/3},
                     {logistic, {"grow_policy", "lossguide"}, {"max_leaves", "12"},
                      {"colsample_bynode", "0.8"}, {"max_bin", "16"}, {"max_cat_to_onehot", "4"}}},
    {"tiny-rates",   {400, 2,      kPlainFeatures,
                                   {kF32, 1e-9F, 1e-7F, kLogUniform, kFloat},
                                   InputSpec{kF32, 1e7F, 1e8F, kUniform, kFloat, 0.1}},
                     fit("count:poisson", {{"num_parallel_tree", "2"}})},
    {"rare-event",   kVerdicts,    fit("binary:logistic", {{"base_score", "1e-8"},
                                                           {"min_child_weight", "0"},
                                                           {"lambda", "1e-6"}, {"eta", "1e-5"}})},
    // The other objectives, and with them the other metrics.
    {"poisson",      kAmounts,     fit("count:poisson")},
    {"gamma",        kAmounts,     fit("reg:gamma", {{"eval_metric", "gamma-deviance"},
                                                     {"eval_metric", "gamma-nloglik"}})},
    {"tweedie",      kAmounts,     fit("reg:tweedie", {{"tweedie_variance_power", "1.3"}})},
    {"huber",        kAmounts,     fit("reg:pseudohubererror", {{"huber_slope", "7"}})},
    {"squared-log",  kAmounts,     fit("reg:squaredlogerror", {{"min_child_weight", "0.01"}})},
    {"absolute",     kAmounts,     fit("reg:absoluteerror", {{"eval_metric", "mae"},
                                                             {"eval_metric", "mape"}})},
    {"quantiles",    kAmounts,     fit("reg:quantileerror", {{"quantile_alpha", "[0.4,0.5]"}})},
    {"hinge",        kVerdicts,    fit("binary:hinge", {{"max_leaves", "6"}})},
    {"imbalanced",   kVerdicts,    fit("reg:logistic", {{"scale_pos_weight", "2.5"}})},
    {"log1p",        kAmounts,     fit("reg:squaredlog1perror")},
    {"normal",       kAmounts,     fit("reg:normal", {light})},
    // Ranking and survival.
    {"ndcg",         queries({kU8, 0, 4, kUniform, kExact}, kSomeWeights),
                     fit("rank:ndcg", {{"lambdarank_num_pair_per_sample", "5"}, light,
                                       {"subsample", "0.8"}, {"eval_metric", "ndcg@5"},
                                       {"eval_metric", "auc"}})},
    {"map",          queries(kTwoClasses),
                     fit("rank:map", {{"lambdarank_pair_method", "mean"}, light,
                                      {"lambdarank_num_pair_per_sample", "2"},
                                      {"eval_metric", "map@8-"}, {"eval_metric", "pre@3"}})},
    {"unbiased",     queries(kThreeClasses),
                     fit("rank:pairwise", {{"lambdarank_unbiased", "1"}, light,
                                           {"lambdarank_num_pair_per_sample", "8"}})},
    {"cox",          {400, 2,      kPlainFeatures,
                                   {kU8, -9, 20, kUniform, kExact}, kSomeWeights},
                     fit("survival:cox")},
    {"aft-normal",   intervals,    fit("survival:aft", {{"aft_loss_distribution_scale", "1.5"}})},
    {"aft-logistic", intervals,    fit("survival:aft", {{"aft_loss_distribution", "logistic"},
                                        {"eval_metric", "interval-regression-accuracy"}})},
    {"aft-extreme",  intervals,    fit("survival:aft", {{"aft_loss_distribution", "extreme"},
                                                        {"aft_loss_distribution_scale", "2"}})},
    // The other kinds of trees.
    {"expectiles",   kAmounts,     fit("reg:expectileerror", {{"expectile_alpha", "[0.2,0.7]"},
                                        vectors, {"monotone_constraints", "(1,-1)"}})},
    {"vectors",      ids,          fit("multi:softprob", {{"num_class", "3"}, vectors,
                                        {"cat_smooth", "6"}, {"min_data_per_group", "20"},
                                        {"subsample", "0.8"}, {"one_drop", "1"}})},
    {"projected",    ids,          fit("multi:softprob", {{"num_class", "3"}, vectors, by_gradients,
                                        {"multi_projection_ratio", "0.7"}, {"subsample", "0.6"},
                                        {"grow_policy", "lossguide"}, {"max_leaves", "6"},
                                        {"max_cat_to_onehot", "4"}})},
    {"smoothed",     ids,          fit("reg:squarederror", {{"cat_smooth", "10"}, {"cat_l2", "10"},
                                                            {"min_data_per_group", "30"}})},
    {"dart",         favoured,     fit("binary:logistic", {{"rate_drop", "0.6"}, by_gradients,
                                        {"sample_type", "weighted"}, {"num_parallel_tree", "2"},
                                        {"subsample", "0.5"}, {"colsample_bynode", "0.5"}})},
  };
  // clang-format on
  return configurations;
}

const Configuration& ConfigurationNamed(std::string_view name) {
  for (const Configuration& configuration : Configurations()) {
    if (configuration.name == name) return configuration;
  }
  Reject("there is no configuration '", name, "'");
}

}  // namespace reproboost
