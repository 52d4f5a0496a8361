#include "src/model/write_model.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "src/model/dictionary_format.h"
#include "src/model/ubjson_writer.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using Attributes = std::map<std::string, std::string>;

constexpr std::array kFormatVersion = {3, 1, 0};

// XGBoost parses this form without the C library, and so under any rounding mode.
std::string BaseScoreText(const std::vector<float>& scores) {
  const std::string text = FloatsText(scores, std::chars_format::scientific);
  return scores.size() == 1 ? text : "[" + text + "]";
}

void WriteTexts(const std::map<std::string, std::string>& texts, UbjsonWriter& out) {
  out.Object([&] {
    for (const auto& [key, text] : texts) out.Key(key).Text(text);
  });
}

void WriteCategorySplits(const Tree& tree, UbjsonWriter& out) {
  std::vector<CategoryCode> codes;
  const auto& splits = tree.right_categories;
  out.Key("categories_nodes").Numbers(splits, [](const auto& split) { return split.first; });
  out.Key("categories_segments").Numbers(splits, [&](const auto& split) {
    const auto first = static_cast<int64_t>(codes.size());
    codes.insert(codes.end(), split.second.begin(), split.second.end());
    return first;
  });
  out.Key("categories_sizes").Numbers(splits, [](const auto& split) {
    return std::ssize(split.second);
  });
  out.Key("categories").Numbers(codes, [](CategoryCode code) {
    return static_cast<int32_t>(code);
  });
}

// XGBoost 3.1 reads a leaf's vector among the base weights. Later ones take its right child for its
// place among the leaves.
void WriteVectors(const Tree& tree, UbjsonWriter& out) {
  std::vector<float> of_leaves;
  for (const auto& [id, leaf] : tree.leaf_vectors)
    of_leaves.insert(of_leaves.end(), leaf.begin(), leaf.end());
  int32_t leaves = 0;
  out.Key("right_children").Numbers(tree.nodes, [&](const TreeNode& node) {
    return node.is_leaf() ? leaves++ : node.right;
  });
  const auto same = [](float value) { return value; };
  out.Key("base_weights").Numbers(tree.base_vectors, same);
  out.Key("leaf_weights").Numbers(of_leaves, same);
}

void WriteTree(const Tree& tree, int64_t id, size_t features, UbjsonWriter& out) {
  const auto column = [&](const char* key, auto field) { out.Key(key).Numbers(tree.nodes, field); };
  using Node = const TreeNode&;
  const bool has_vectors = tree.has_vector_leaves();
  out.Key("id").Integer(id);
  WriteTexts({{"num_deleted", "0"},
              {"num_feature", std::to_string(features)},
              {"num_nodes", std::to_string(tree.nodes.size())},
              {"size_leaf_vector",
               std::to_string(has_vectors ? tree.leaf_vectors.begin()->second.size() : 1)}},
             out.Key("tree_param"));
  column("parents", [=](Node node) {
    return node.parent == kNoNode && !has_vectors ? std::numeric_limits<int32_t>::max()
                                                  : node.parent;
  });
  column("left_children", [](Node node) { return node.left; });
  has_vectors ? WriteVectors(tree, out)
              : column("right_children", [](Node node) { return node.right; });
  column("split_indices", [](Node node) { return static_cast<int32_t>(node.feature); });
  column("split_conditions", [](Node node) { return node.value; });
  column("split_type", [&](Node node) {
    return static_cast<uint8_t>(
        tree.right_categories.contains(static_cast<int32_t>(&node - tree.nodes.data())));
  });
  column("default_left", [](Node node) { return static_cast<uint8_t>(node.missing_left); });
  column("loss_changes", [](Node node) { return node.gain; });
  column("sum_hessian", [](Node node) { return node.hessian; });
  if (!has_vectors) column("base_weights", [](Node node) { return node.base_weight; });
  WriteCategorySplits(tree, out);
}

std::span<const Tree> TreesOf(const Model& model, Range rounds) {
  const size_t first = model.round_starts[rounds.begin];
  return std::span(model.trees).subspan(first, model.round_starts[rounds.end] - first);
}

void WriteEnsemble(const Model& model, Range rounds, UbjsonWriter& out) {
  const auto first = model.round_starts.begin() + static_cast<ptrdiff_t>(rounds.begin);
  std::vector<size_t> starts(first, first + static_cast<ptrdiff_t>(rounds.size()) + 1);
  for (size_t& start : starts) start -= *first;
  const std::span<const Tree> trees = TreesOf(model, rounds);
  WriteTexts({{"num_parallel_tree", std::to_string(model.parallel_trees)},
              {"num_trees", std::to_string(trees.size())}},
             out.Key("gbtree_model_param"));
  WriteDictionaries(model.schema, out);
  out.Key("iteration_indptr").Integers(starts);
  out.Key("tree_info").Array(trees, [&](const Tree& tree) { out.Integer(tree.output); });
  int64_t id = 0;
  out.Key("trees").Array(trees, [&](const Tree& tree) {
    out.Object([&] { WriteTree(tree, id++, model.schema.columns, out); });
  });
}

// Under any other name than dart, XGBoost 3.1 would pass over the trees' weights in silence.
void WriteBooster(const Model& model, Range rounds, UbjsonWriter& out) {
  const auto write_trees = [&] {
    out.Key("name").Text("gbtree");
    out.Key("model").Object([&] { WriteEnsemble(model, rounds, out); });
  };
  const std::span<const Tree> trees = TreesOf(model, rounds);
  if (std::ranges::all_of(trees, [](const Tree& tree) { return tree.weight == 1; }))
    return write_trees();
  out.Key("name").Text("dart");
  out.Key("gbtree").Object(write_trees);
  out.Key("weight_drop").Array(trees, [&](const Tree& tree) { out.Float(tree.weight); });
}

void WriteObjective(const Model& model, UbjsonWriter& out) {
  const auto& [section, values] = model.objective_settings;
  out.Key("name").Text(model.objective);
  if (!section.empty()) WriteTexts(values, out.Key(section));
  for (size_t side = 0; IsUnbiased(values) && side < kPositionBiasKeys.size(); ++side) {
    out.Key(kPositionBiasKeys[side]).Numbers(model.position_bias[side], [](float bias) {
      return bias;
    });
  }
}

void WriteLearner(const Model& model, Range rounds, const Attributes& attributes,
                  UbjsonWriter& out) {
  const auto text = [&](const std::string& item) { out.Text(item); };
  WriteTexts(attributes, out.Key("attributes"));
  out.Key("feature_names").Array(model.schema.names, text);
  out.Key("feature_types").Array(model.schema.types, text);
  // Without trees, XGBoost up to 3.4 takes a fitted intercept for a placeholder, and skips its
  // link.
  const bool says_fitted = model.base_score_is_fitted && rounds.size() > 0;
  WriteTexts({{"base_score", BaseScoreText(model.base_score)},
              {"boost_from_average", says_fitted ? "1" : "0"},
              {"num_class", std::to_string(model.classes)},
              {"num_feature", std::to_string(model.schema.columns)},
              {"num_target", std::to_string(model.classes > 0 ? 1 : model.outputs())}},
             out.Key("learner_model_param"));
  out.Key("objective").Object([&] { WriteObjective(model, out); });
  out.Key("gradient_booster").Object([&] { WriteBooster(model, rounds, out); });
}

std::string WriteFile(const Model& model, Range rounds, const Attributes& attributes) {
  UbjsonWriter out;
  out.Object([&] {
    out.Key("learner").Object([&] { WriteLearner(model, rounds, attributes, out); });
    out.Key("version").Integers(kFormatVersion);
  });
  return out.Take();
}

}  // namespace

void RequireSavableNames(const Schema& schema) {
  const auto is_lost = [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  for (size_t column = 0; column < schema.names.size(); ++column) {
    const std::string& name = schema.names[column];
    const auto found = std::ranges::find_if(name, is_lost);
    if (found == name.end()) continue;
    Reject("the name of column ", column, " has the control character ", int{*found}, " after '",
           std::string(name.begin(), found),
           "', which XGBoost cannot read back from a JSON file; rename it");
  }
}

std::map<std::string, std::string> StoredAttributes(const Model& model) {
  std::map<std::string, std::string> attributes = model.attributes;
  if (model.feature_order == FeatureOrder::kName) {
    attributes.emplace(kFeatureOrderAttribute, NameOf(model.feature_order));
  }
  return attributes;
}

std::string WriteModel(const Model& model) {
  return WriteFile(model, {0, model.rounds()}, StoredAttributes(model));
}

std::string WriteRounds(const Model& model, Range rounds) {
  if (rounds.begin > rounds.end || rounds.end > model.rounds()) {
    Reject("there are no rounds from ", rounds.begin, " up to ", rounds.end, ", of ",
           model.rounds());
  }
  return WriteFile(model, rounds, {});
}

}  // namespace reproboost
