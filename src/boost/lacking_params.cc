#include "src/boost/lacking_params.h"

#include <array>

namespace reproboost {

std::span<const LackingParam> LackingParams() {
  static constexpr auto kParams = std::to_array<LackingParam>({
      {"booster", "gbtree"},
      {"multi_projection_ratio", "1"},
      {"multi_strategy", "one_output_per_tree"},
      {"process_type", "default"},
      {"rate_drop", "0"},
      {"sampling_method", "uniform"},
      {"seed_per_iteration", "1"},
      {"validate_parameters", "1"},
      {"aft_loss_distribution"},
      {"aft_loss_distribution_scale"},
      {"boost_from_average"},
      {"cache_opt"},
      {"debug_synchronize"},
      {"default_direction"},
      {"expectile_alpha"},
      {"extmem_single_page"},
      {"fail_on_invalid_gpu_id"},
      {"feature_selector"},
      {"lambdarank_bias_norm"},
      {"lambdarank_normalization"},
      {"lambdarank_num_pair_per_sample"},
      {"lambdarank_pair_method"},
      {"lambdarank_score_normalization"},
      {"lambdarank_unbiased"},
      {"max_cached_hist_node"},
      {"ndcg_exp_gain"},
      {"normalize_type"},
      {"num_feature"},
      {"one_drop"},
      {"opt_dense_col"},
      {"refresh_leaf"},
      {"sample_type"},
      {"sketch_ratio"},
      {"skip_drop"},
      {"sparse_threshold"},
      {"top_k"},
      {"updater"},
      {"use_cuda_async_pool"},
      {"use_rmm"},
  });
  return kParams;
}

std::span<const std::string_view> LackingObjectives() {
  static constexpr auto kObjectives = std::to_array<std::string_view>({
      "rank:map",
      "rank:ndcg",
      "rank:pairwise",
      "reg:expectileerror",
      "reg:linear",
      "reg:normal",
      "reg:squaredlog1perror",
      "survival:aft",
      "survival:cox",
  });
  return kObjectives;
}

std::span<const std::string_view> LackingMetrics() {
  static constexpr auto kMetrics = std::to_array<std::string_view>({
      "aft-nloglik",
      "ams",
      "cox-nloglik",
      "expectile",
      "interval-regression-accuracy",
      "map",
      "ndcg",
      "normal-nloglik",
      "pre",
  });
  return kMetrics;
}

}  // namespace reproboost
