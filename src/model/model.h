// A tree ensemble, in the terms of XGBoost's model format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "src/objective/targets.h"

namespace reproboost {

// Names the arithmetic of training. Any change to a trained model's bits needs a new one.
inline constexpr int kAlgorithmVersion = 1;

inline constexpr int32_t kNoNode = -1;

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

// A category by its value, or by its code if the model has no dictionary.
using Category = std::variant<int64_t, std::string>;

struct Tree {
  uint32_t output = 0;
  std::vector<TreeNode> nodes;  // The root is first.

  // Only models from stock XGBoost have these. The maps are by node.
  float weight = 1;                                           // DART's.
  std::map<int32_t, std::vector<Category>> right_categories;  // Sorted.
  std::map<int32_t, std::vector<float>> leaf_vectors;

  bool operator==(const Tree&) const = default;
};

struct Model {
  std::string objective;
  LossSettings objective_settings;
  size_t features = 0;
  size_t classes = 0;             // 0 unless the objective is multi-class.
  std::vector<float> base_score;  // One for each output, after the inverse link.
  bool base_score_is_fitted = true;
  std::vector<std::string> feature_names;
  std::vector<std::string> feature_types;
  std::vector<Tree> trees;  // Round after round, and by output within a round.
};

}  // namespace reproboost
