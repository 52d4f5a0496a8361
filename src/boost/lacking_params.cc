#include "src/boost/lacking_params.h"

#include <array>

namespace reproboost {

std::span<const LackingParam> LackingParams() {
  static constexpr auto kParams = std::to_array<LackingParam>({
      {"booster", "gbtree"},
      {"colsample_bylevel", "1"},
      {"colsample_bynode", "1"},
      {"colsample_bytree", "1"},
      {"grow_policy", "depthwise"},
      {"max_leaves", "0"},
      {"multi_strategy", "one_output_per_tree"},
      {"num_parallel_tree", "1"},
      {"num_target", "1"},
      {"process_type", "default"},
      {"rate_drop", "0"},
      {"sampling_method", "uniform"},
      {"scale_pos_weight", "1"},
      {"subsample", "1"},
      {"validate_parameters", "1"},
      {"aft_loss_distribution"},
      {"aft_loss_distribution_scale"},
      {"boost_from_average"},
      {"debug_synchronize"},
      {"default_direction"},
      {"disable_default_eval_metric"},
      {"eval_metric"},
      {"expectile_alpha"},
      {"fail_on_invalid_gpu_id"},
      {"feature_selector"},
      {"huber_slope"},
      {"interaction_constraints"},
      {"lambdarank_bias_norm"},
      {"lambdarank_normalization"},
      {"lambdarank_num_pair_per_sample"},
      {"lambdarank_pair_method"},
      {"lambdarank_score_normalization"},
      {"lambdarank_unbiased"},
      {"max_cached_hist_node"},
      {"max_cat_threshold"},
      {"max_cat_to_onehot"},
      {"monotone_constraints"},
      {"ndcg_exp_gain"},
      {"normalize_type"},
      {"num_feature"},
      {"one_drop"},
      {"opt_dense_col"},
      {"quantile_alpha"},
      {"refresh_leaf"},
      {"sample_type"},
      {"seed_per_iteration"},
      {"skip_drop"},
      {"sparse_threshold"},
      {"top_k"},
      {"tweedie_variance_power"},
      {"updater"},
      {"use_cuda_async_pool"},
      {"use_rmm"},
  });
  return kParams;
}

std::span<const std::string_view> LackingObjectives() {
  static constexpr auto kObjectives = std::to_array<std::string_view>({
      "binary:hinge",
      "binary:logitraw",
      "count:poisson",
      "multi:softmax",
      "rank:map",
      "rank:ndcg",
      "rank:pairwise",
      "reg:absoluteerror",
      "reg:expectileerror",
      "reg:gamma",
      "reg:linear",
      "reg:logistic",
      "reg:pseudohubererror",
      "reg:quantileerror",
      "reg:squaredlogerror",
      "reg:tweedie",
      "survival:aft",
      "survival:cox",
  });
  return kObjectives;
}

}  // namespace reproboost
