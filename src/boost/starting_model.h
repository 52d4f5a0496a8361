// The model that a training begins with: a bare intercept, or an earlier model.
#pragma once

#include <vector>

#include "src/boost/params.h"
#include "src/data/dataset.h"
#include "src/model/model.h"
#include "src/objective/label_passes.h"

namespace reproboost {

enum class GradientSource { kObjective, kCaller };

Model NewModel(const Params& params, const Dataset& dataset, LabelPasses& labels,
               GradientSource source);

// Whether its intercept is at the bound below which the first trees must add the rest.
bool MayCarryIntercept(const Model& model, const Params& params);

// By output: the part of the intercept's margin that the model could not store, and that its first
// trees must add. Empty if there is none, or if it has trees already.
std::vector<float> CarriedMargins(const Model& model, const Params& params, LabelPasses& labels,
                                  GradientSource source);

// Takes on the dataset's new categories and, under feature_order=name, its order of columns.
Model ResumedModel(Model model, const Params& params, const Dataset& dataset, LabelPasses& labels,
                   GradientSource source);

}  // namespace reproboost
