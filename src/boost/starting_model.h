// The model that a training begins with: a bare intercept, or an earlier model.
#pragma once

#include "src/boost/params.h"
#include "src/data/dataset.h"
#include "src/model/model.h"

namespace reproboost {

enum class GradientSource { kObjective, kCaller };

Model NewModel(const Params& params, const Dataset& dataset, GradientSource source);

// What a model file says about its training, for ParseParams to inherit.
ParamTexts ParamsOf(const Model& model);
// Takes on the dataset's new categories and, under feature_order=name, its order of columns.
Model ResumedModel(Model model, const Params& params, const Dataset& dataset,
                   GradientSource source);

}  // namespace reproboost
