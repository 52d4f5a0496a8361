#include "src/audit/served_differences.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include "src/model/canonical_node.h"
#include "src/model/document.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// Null if it has none.
Json FromRecipe(const Model& model, const char* key) {
  const std::string_view recipe = model.Attribute(kRecipeAttribute);
  if (recipe.empty()) return {};
  return ReadingAs(Concat("the model's attribute ", kRecipeAttribute, " is damaged"),
                   [&] { return Document::OfJson(recipe).root().value(key, Json()); });
}

std::string Shortened(const Json& value) {
  constexpr size_t kShown = 120;
  const std::string text =
      value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  return text.size() <= kShown ? text : text.substr(0, kShown) + "...";
}

// XGBoost writes the numbers again in its own way.
bool MeanTheSame(const std::string& first, const std::string& second) {
  const auto numbers = ParseFloats(first);
  return Setting{"", first}.Means(second) || (numbers && numbers == ParseFloats(second));
}

std::span<const float> BaseWeightsOf(const Tree& tree, int32_t id) {
  if (!tree.has_vector_leaves()) return {&tree.nodes[id].base_weight, 1};
  const size_t width = tree.base_vectors.size() / tree.nodes.size();
  return std::span(tree.base_vectors).subspan(id * width, width);
}

// The first thing that differs, by XGBoost's key for it.
std::optional<std::pair<std::string, std::string>> FirstInTree(const Tree& own, const Tree& other,
                                                               const Sides& sides) {
  using Floats = std::span<const float>;
  for (int32_t id = 0; std::cmp_less(id, own.nodes.size()); ++id) {
    const TreeNode& a = own.nodes[id];
    const TreeNode& b = other.nodes[id];
    if (a.left != b.left || (!a.is_leaf() && a.right != b.right)) {
      return {{"left_children", Concat("the children of node ", id, " have other numbers")}};
    }
    if (!own.has_statistics || !other.has_statistics) continue;
    for (const auto& [key, what, first, second] :
         {std::tuple("sum_hessian", "cover", Floats(&a.hessian, 1), Floats(&b.hessian, 1)),
          {"loss_changes", "gain", Floats(&a.gain, 1), Floats(&b.gain, 1)},
          {"base_weights", "weight", BaseWeightsOf(own, id), BaseWeightsOf(other, id)}}) {
      if (HaveSameBits(first, second)) continue;
      return {{key, Concat("the ", what, " of node ", id, " is ",
                           sides.Versus(FloatsText(first), FloatsText(second)))}};
    }
  }
  return std::nullopt;
}

// Calls visit(column of the first, column of the second) for each rank, if anything describes them.
template <typename Visit>
void ForEachRank(const Model& first, const Model& second, Visit visit) {
  const auto is_bare = [](const Schema& own) {
    return own.names.empty() && own.types.empty() && own.dictionaries.empty();
  };
  if (first.schema.columns != second.schema.columns ||
      (is_bare(first.schema) && is_bare(second.schema)))
    return;
  const auto by_rank = [](const Model& model) {
    return ByRank<uint32_t>(model.schema.Ranks(FeatureOrder::kPosition),
                            model.schema.Ranks(model.feature_order));
  };
  const std::vector<uint32_t> own = by_rank(first);
  const std::vector<uint32_t> other = by_rank(second);
  for (size_t rank = 0; rank < own.size(); ++rank) visit(own[rank], other[rank]);
}

void AddUnlisted(const Schema& schema, size_t column, const Dictionary& other,
                 const std::string& side, Findings& found) {
  const std::vector<Category>& listed = schema.DictionaryOf(column).values;
  const auto codes = FindCodes(listed, other.values);
  const auto lacking = std::ranges::find_if(codes, std::logical_not<>());
  if (lacking == codes.end()) return;
  found.AddColumn(
      schema.names, column,
      Concat("lists the category ", Describe(listed[lacking - codes.begin()]), " only in ", side));
}

}  // namespace

Findings CompareObjectiveSettings(const Model& first, const Model& second, const Sides& sides) {
  Findings found;
  const auto& others = second.objective_settings.values;
  for (const auto& [name, text] : first.objective_settings.values) {
    // Versions of XGBoost differ in which they store. One that does not store Poisson's step drops
    // it from a file, and the next fills in its default.
    if (!others.contains(name) || MeanTheSame(text, others.at(name))) continue;
    const bool has_default = MeanTheSame(text, "0.7") || MeanTheSame(others.at(name), "0.7");
    if (name == "max_delta_step" && has_default) continue;
    found.Add(Concat(name, " is ", sides.Versus(text, others.at(name))), name);
  }
  if (first.classes != second.classes && std::ranges::count(found.names, "num_class") == 0) {
    found.Add("num_class is " + sides.Versus(first.classes, second.classes), "num_class");
  }
  return found;
}

Findings CompareRounds(const Model& first, const Model& second, const Sides& sides) {
  Findings found;
  if (first.parallel_trees != second.parallel_trees) {
    found.Add("num_parallel_tree is " + sides.Versus(first.parallel_trees, second.parallel_trees),
              "num_parallel_tree");
  } else if (first.trees.size() == second.trees.size() &&
             first.round_starts != second.round_starts) {
    found.Add("the trees are grouped into other rounds", "iteration_indptr");
  }
  return found;
}

Findings CompareStatistics(const Model& first, const Model& second, const Sides& sides) {
  Findings found;
  for (size_t index = 0; index < first.trees.size(); ++index) {
    const auto difference = FirstInTree(first.trees[index], second.trees[index], sides);
    if (!difference || std::ranges::count(found.names, difference->first) != 0) continue;
    found.Add(Concat("in tree ", index, ", ", difference->second), difference->first);
  }
  for (size_t side = 0; side < kPositionBiasKeys.size(); ++side) {
    if (!IsUnbiased(first.objective_settings.values) ||
        HaveSameBits(first.position_bias[side], second.position_bias[side]))
      continue;
    found.Add(Concat("the biases of positions ", kPositionBiasKeys[side], " differ"),
              kPositionBiasKeys[side]);
  }
  return found;
}

Findings FaultsInColumns(const Model& model, const std::string& side) {
  Findings found;
  try {
    model.schema.Check();
  } catch (const Error& error) {
    found.Add(Concat("in ", side, ", ", error.what()));
  }
  for (const size_t column : model.misindexed_columns) {
    found.AddColumn(model.schema.names, column,
                    Concat("has a damaged index of categories in ", side,
                           ", so XGBoost would not find them, or take one for another"));
  }
  return found;
}

Findings CompareColumns(const Model& first, const Model& second, const Sides& sides) {
  const Schema& own = first.schema;
  const Schema& other = second.schema;
  Findings found;
  if (FaultsInColumns(first, "").sentences != FaultsInColumns(second, "").sentences) {
    found.Add(FaultsInColumns(first, sides.first));
    found.Add(FaultsInColumns(second, sides.second));
  }
  ForEachRank(first, second, [&](size_t column, size_t twin) {
    if (!own.names.empty() && !other.names.empty() && own.names[column] != other.names[twin]) {
      found.Add(Concat("column ", column, " is named ",
                       sides.Versus("'" + own.names[column] + "'", "'" + other.names[twin] + "'")),
                own.names[column]);
    } else if (own.IsCategorical(column) != other.IsCategorical(twin)) {
      found.AddColumn(
          own.names, column,
          "is categorical only in " + (own.IsCategorical(column) ? sides.first : sides.second));
    }
  });
  return found;
}

Findings CompareListings(const Model& first, const Model& second, const Sides& sides) {
  const Schema& own = first.schema;
  const Schema& other = second.schema;
  Findings found;
  if (own.columns != other.columns) {
    found.Add("the number of columns is " + sides.Versus(own.columns, other.columns),
              "num_feature");
  }
  if (own.names.empty() != other.names.empty()) {
    found.Add("the columns have names only in " + (own.names.empty() ? sides.second : sides.first),
              "feature_names");
  }
  ForEachRank(first, second, [&](size_t column, size_t twin) {
    const Dictionary& listed = own.DictionaryOf(column);
    const Dictionary& twins = other.DictionaryOf(twin);
    if (!listed.empty() && !twins.empty() && listed.integer_type != twins.integer_type) {
      found.AddColumn(own.names, column, "has categories of another integer type");
    }
    if (listed.values == twins.values) return;
    const size_t before = found.sentences.size();
    AddUnlisted(own, column, twins, sides.first, found);
    AddUnlisted(other, twin, listed, sides.second, found);
    if (found.sentences.size() > before) return;
    found.AddColumn(own.names, column, "lists its categories in another order");
  });
  return found;
}

Findings CompareAttributes(const Model& first, const Model& second, const Sides& sides) {
  Findings found;
  const std::string name(kEarlyStoppingAttributes[0]);
  // The last round is as good as none.
  const auto best_of = [&](const Model& model) {
    const std::string_view text = model.Attribute(name);
    return text.empty() || text == Concat(model.rounds() - 1) ? "the last round"
                                                              : std::string(text);
  };
  if (best_of(first) != best_of(second)) {
    found.Add(Concat(name, " is ", sides.Versus(best_of(first), best_of(second))), name);
  }
  if (first.Attribute(kRecipeAttribute).empty() || second.Attribute(kRecipeAttribute).empty())
    return found;
  for (const char* key : {"classes", "offset", "exposure"}) {
    const Json own = FromRecipe(first, key);
    const Json other = FromRecipe(second, key);
    if (own == other) continue;
    found.Add(
        Concat("the recipe has the ", key, " ", sides.Versus(Shortened(own), Shortened(other))),
        key);
  }
  return found;
}

Findings CompareBestScores(const Model& first, const Model& second, const Sides& sides) {
  const std::string name(kEarlyStoppingAttributes[1]);
  const std::string_view own = first.Attribute(name);
  const std::string_view other = second.Attribute(name);
  if (own.empty() || other.empty() || own == other) return {};
  return {{Concat(name, " is ", sides.Versus(own, other))}, {name}};
}

Findings CheckClasses(const Model& model) {
  const Json classes = FromRecipe(model, "classes");
  Findings found;
  if (classes.is_null()) return found;
  const bool is_classifier = model.objective.starts_with("binary:") || model.classes > 0 ||
                             model.objective == "reg:logistic";
  if (!is_classifier || !classes.is_array() ||
      classes.size() > std::max<size_t>(model.outputs(), 2) ||
      std::adjacent_find(classes.begin(), classes.end(), std::greater_equal<>()) != classes.end()) {
    found.Add(
        Concat("the recipe's classes are ", Shortened(classes),
               ", but training numbers them in sorted order, one for each class of the objective"),
        "classes");
  }
  return found;
}

}  // namespace reproboost
