#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "src/data/row_keys.h"
#include "src/data/schema.h"
#include "src/objective/metric.h"
#include "src/objective/objective.h"
#include "src/rules/algorithm.h"
#include "src/rules/dropout.h"
#include "src/rules/tree_params.h"
#include "src/runtime/context.h"
#include "src/runtime/settings.h"
#include "src/tree/constraints.h"
#include "src/tree/refit.h"

namespace reproboost {

struct DeviceChoice {
  std::optional<int> cuda_ordinal;  // Empty for the CPU.
};

struct Params {
  // These describe the model.
  Algorithm algorithm = kDefaultAlgorithm;
  Objective objective;
  TreeParams tree;
  Constraints constraints;
  size_t max_bin = 256;
  size_t parallel_trees = 1;
  std::optional<DropoutParams> dropout;
  bool samples_by_gradient = false;
  bool has_vector_leaves = false;  // If there are several outputs.
  float projection_ratio = 1;      // The share of them from which such a tree's splits are found.
  std::optional<size_t> targets;   // By default, as many as there are label columns.
  FeatureOrder feature_order = FeatureOrder::kPosition;
  std::vector<float> base_score;       // Empty to fit it; else one, or one for each output.
  std::optional<UpdateParams> update;  // Under process_type=update.

  // These do not change it.
  std::vector<Metric> metrics;
  DeviceChoice device;
  int threads = 0;
  bool warnings = true;
  bool keeps_category_order = false;  // In a new model's lists. Else they are sorted.
  // What the caller should hear about those that are unused or have an old spelling, if any.
  std::string notes;

  QueryOrder query_order() const {
    return objective.IsUnbiased() ? QueryOrder::kIsData : QueryOrder::kIgnored;
  }

  // Those that may change between rounds, with their defaults.
  ParamTexts RoundTexts() const;

  // Those that describe the model, defaults included, under their main names and in one spelling.
  ParamTexts ModelTexts() const;
};

// Takes XGBoost's names, aliases and defaults. What would change the model and cannot be
// honoured is an error. `inherited` stand in for parameters that are not given, the first of a name
// before later ones.
Params ParseParams(const ParamTexts& texts, const ParamTexts& inherited = {});

// For a change between rounds. Only the trees' parameters may differ from what they were.
Params WithChanges(const Params& params, const ParamTexts& changes);

// As a warning, or as an error if nobody listens for warnings.
void ReportNotes(const Params& params, const Context& context);

}  // namespace reproboost
