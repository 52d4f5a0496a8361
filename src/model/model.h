// A tree ensemble, in the terms of XGBoost's model format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <span>
#include "src/data/schema.h"
#include "src/runtime/settings.h"

namespace reproboost {

inline constexpr int32_t kNoNode = -1;
// What XGBoost stores as the threshold of a categorical split.
inline constexpr float kNoThreshold = std::numeric_limits<float>::denorm_min();

struct TreeNode {
  int32_t parent = kNoNode;
  int32_t left = kNoNode;
  int32_t right = kNoNode;
  uint32_t feature = 0;
  float value = 0;  // A leaf's output, or the threshold below which a value goes left.
  bool missing_left = false;

  // For feature importance and SHAP. Predictions do not use them.
  float gain = 0;
  float hessian = 0;
  float base_weight = 0;

  bool is_leaf() const { return left == kNoNode; }
  bool operator==(const TreeNode&) const = default;
};

struct Tree {
  uint32_t output = 0;
  std::vector<TreeNode> nodes;  // The root is first.
  // By node: the codes, ascending, that a categorical split sends right.
  std::map<int32_t, std::vector<CategoryCode>> right_categories;

  float weight = 1;  // DART's.
  // Only a tree with vector leaves has these. The second stands in for the nodes' base weights,
  // with equally many for each node.
  std::map<int32_t, std::vector<float>> leaf_vectors;
  std::vector<float> base_vectors;

  // XGBoost before 3.2 keeps no gains or hessians beside vector leaves.
  bool has_statistics = true;

  bool has_vector_leaves() const { return !leaf_vectors.empty(); }
  std::span<float> BaseVectorOf(size_t id) {
    const size_t width = base_vectors.size() / nodes.size();
    return std::span(base_vectors).subspan(id * width, width);
  }

  bool operator==(const Tree&) const = default;
};

struct Model {
  std::string objective;
  LossSettings objective_settings;
  // Under lambdarank_unbiased: XGBoost's ti+ and tj-, which the next round divides by.
  std::array<std::vector<float>, 2> position_bias;
  size_t classes = 0;             // 0 unless the objective is multi-class.
  std::vector<float> base_score;  // One for each output, after the inverse link.
  bool base_score_is_fitted = true;
  Schema schema;
  // Of a file that was read: where XGBoost's index of categories does not lead to them.
  std::vector<size_t> misindexed_columns;
  FeatureOrder feature_order = FeatureOrder::kPosition;
  std::map<std::string, std::string> attributes;

  size_t parallel_trees = 1;
  std::vector<Tree> trees;  // By round, then by output, then by place among the parallel trees.
  std::vector<size_t> round_starts = {0};  // And the end of the last round.

  // Empty if it has no such one.
  std::string_view Attribute(std::string_view name) const {
    const auto found = attributes.find(std::string(name));
    return found == attributes.end() ? std::string_view() : found->second;
  }
  size_t outputs() const { return base_score.size(); }
  size_t rounds() const { return round_starts.size() - 1; }
};

// The attribute under which a model file records FeatureOrder::kName, as "name".
inline constexpr std::string_view kFeatureOrderAttribute = "reproboost_feature_order";
// What early stopping leaves. XGBoost's estimators predict from the rounds up to best_iteration.
inline constexpr auto kEarlyStoppingAttributes =
    std::to_array<std::string_view>({"best_iteration", "best_score", "reproboost_early_stopping"});

// How the command line reads a file's columns, as JSON.
inline constexpr std::string_view kRecipeAttribute = "reproboost_recipe";

inline constexpr std::array kPositionBiasKeys = {"ti+", "tj-"};

inline bool IsUnbiased(const std::map<std::string, std::string>& params) {
  const auto flag = params.find("lambdarank_unbiased");
  return flag != params.end() && flag->second == "1";
}

}  // namespace reproboost
