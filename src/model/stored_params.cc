#include "src/model/stored_params.h"

#include <string>

namespace reproboost {

ParamTexts ParamsOf(const Model& model) {
  ParamTexts texts(model.objective_settings.values.begin(), model.objective_settings.values.end());
  texts.emplace_back("objective", model.objective);
  texts.emplace_back("num_parallel_tree", std::to_string(model.parallel_trees));
  if (model.classes > 0) texts.emplace_back("num_class", std::to_string(model.classes));
  texts.emplace_back("feature_order", NameOf(model.feature_order));
  if (!model.trees.empty() && model.trees.back().has_vector_leaves()) {
    texts.emplace_back("multi_strategy", kVectorLeaves);
  }
  return texts;
}

}  // namespace reproboost
