#include "src/predict/reader_check.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <optional>

#include "src/data/canonical.h"
#include "src/model/manifest.h"
#include "src/model/stored_params.h"
#include "src/numeric/hash.h"
#include "src/objective/objective.h"
#include "src/objective/recipes.h"
#include "src/rules/algorithm.h"
#include "src/rules/flat_tree.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// A row whose values are chosen when a split first asks for them.
class ProbeRow {
 public:
  explicit ProbeRow(size_t row) : key_(Mix(row)) {}

  int32_t LeafIn(const Tree& tree) {
    int32_t id = 0;
    while (!tree.nodes[id].is_leaf()) {
      const TreeNode& node = tree.nodes[id];
      const auto split = tree.right_categories.find(id);
      const bool is_categorical = split != tree.right_categories.end();
      const auto listed = is_categorical ? split->second : std::span<const CategoryCode>();
      const auto [place, is_new] = values_.try_emplace(node.feature);
      if (is_new) place->second = Choose(node, listed);
      const FlatNode flat{node.left,         node.right,     node.feature,      node.value,
                          node.missing_left, is_categorical, {0, listed.size()}};
      id = GoesLeft(flat, listed.data(), place->second) ? node.left : node.right;
    }
    return id;
  }

  const std::map<uint32_t, float>& values() const { return values_; }

 private:
  float Choose(const TreeNode& node, std::span<const CategoryCode> listed) const {
    const uint64_t draw = Extend(key_, node.feature);
    if (draw % 8 == 0) return MissingValue();
    const bool is_below = (draw & 8) != 0;
    if (listed.empty()) {
      const float threshold = std::clamp(node.value, -FLT_MAX, FLT_MAX);
      return is_below ? std::nextafter(threshold, -FLT_MAX) : threshold;
    }
    const auto code = static_cast<float>(listed[(draw >> 4) % listed.size()]);
    return is_below ? std::abs(code - 1) : code;
  }

  uint64_t key_;
  std::map<uint32_t, float> values_;
};

}  // namespace

ReaderCheck::ReaderCheck(const Model& model) : model_(model) {
  Settings settings(ParamsOf(model));
  const Objective objective = ParseObjective(settings);
  // Under DART, older readers add the intercept to each leaf and take it off again.
  const bool has_weights =
      std::ranges::any_of(model.trees, [](const Tree& tree) { return tree.weight != 1; });
  const double floor = objective.link == Link::kCumulative ? 4 : 0;  // Its inverse cancels digits.
  std::vector<Expected> intercepts;
  for (const float margin : objective.MarginsOf(model.base_score)) {
    const double roundings = 4.0 + (has_weights ? static_cast<double>(model.trees.size()) : 0);
    intercepts.push_back({margin, FLT_EPSILON * (roundings * std::abs(margin) + floor)});
  }
  for (size_t row = 0; row < kRows; ++row) AddRow(row, intercepts);
}

// The slack is a unit in the last place of each partial sum, and a few more for the intercept. A
// reader takes the intercept's logarithm with its own libm, and each addition may then round the
// other way.
void ReaderCheck::AddRow(size_t row, std::span<const Expected> intercepts) {
  ProbeRow probe(row);
  const size_t trees = model_.trees.size();
  // Each row takes its values from another stretch of the trees.
  std::vector<int32_t> leaves(trees);
  for (size_t step = 0; step < trees; ++step) {
    const size_t index = (row * trees / kRows + step) % trees;
    leaves[index] = probe.LeafIn(model_.trees[index]);
  }
  for (const auto& [column, value] : probe.values()) {
    if (IsNan(value)) continue;
    columns_.push_back(column);
    values_.push_back(value);
  }
  offsets_.push_back(std::ssize(values_));

  const size_t first = expected_.size();
  expected_.insert(expected_.end(), intercepts.begin(), intercepts.end());
  for (size_t index = 0; index < trees; ++index) {
    const Tree& tree = model_.trees[index];
    const auto add = [&](size_t output, float leaf) {
      auto& [margin, slack] = expected_[first + output];
      margin += leaf * tree.weight;
      slack += FLT_EPSILON * (double{std::abs(margin)} + std::abs(leaf));
    };
    if (!tree.has_vector_leaves()) {
      add(tree.output, tree.nodes[leaves[index]].value);
      continue;
    }
    for (size_t output = 0; const float leaf : tree.leaf_vectors.at(leaves[index])) {
      add(output++, leaf);
    }
  }
}

void ReaderCheck::Require(std::span<const float> margins, std::string_view reader,
                          std::string_view writer) const {
  for (size_t i = 0; i < expected_.size(); ++i) {
    const auto [margin, slack] = expected_[i];
    const bool is_near = std::isfinite(margin) && std::abs(double{margins[i]} - margin) <= slack;
    if (is_near || margins[i] == margin || (IsNan(margins[i]) && IsNan(margin))) continue;
    const std::optional<Manifest> manifest = ManifestOf(model_);
    const Run* last = manifest ? manifest->LastOfOurs() : nullptr;
    const bool is_old = last != nullptr && last->algorithm < kDefaultAlgorithm.version;
    Fail(
        ErrorKind::kUnsupported, reader, " does not predict what ", writer, " trained",
        last != nullptr ? Concat(" with algorithm version ", last->algorithm) : "",
        ": for a test row it gives the margin ", FloatText(margins[i]), ", not ", FloatText(margin),
        ", from the intercept ", FloatText(model_.base_score[i % model_.outputs()]),
        "; use another version of XGBoost",
        is_old ? Concat(", or train anew with algorithm_version=", kDefaultAlgorithm.version) : "");
  }
}

}  // namespace reproboost
