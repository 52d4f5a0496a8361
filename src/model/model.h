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

  // Only models from stock XGBoost have these.
  float weight = 1;  // DART's.
  std::map<int32_t, std::vector<float>> leaf_vectors;

  bool operator==(const Tree&) const = default;
};

struct Model {
  std::string objective;
  LossSettings objective_settings;
  size_t classes = 0;             // 0 unless the objective is multi-class.
  std::vector<float> base_score;  // One for each output, after the inverse link.
  bool base_score_is_fitted = true;
  Schema schema;
  FeatureOrder feature_order = FeatureOrder::kPosition;
  std::map<std::string, std::string> attributes;

  size_t parallel_trees = 1;
  std::vector<Tree> trees;  // By round, then by output, then by place among the parallel trees.
  std::vector<size_t> round_starts = {0};  // And the end of the last round.

  size_t outputs() const { return base_score.size(); }
  size_t rounds() const { return round_starts.size() - 1; }
};

// The attribute under which a model file records FeatureOrder::kName, as "name".
inline constexpr std::string_view kFeatureOrderAttribute = "reproboost_feature_order";
// What early stopping leaves. XGBoost's estimators predict from the rounds up to best_iteration.
inline constexpr auto kEarlyStoppingAttributes =
    std::to_array<std::string_view>({"best_iteration", "best_score", "reproboost_early_stopping"});

}  // namespace reproboost
