// Whether a model describes its columns as its training data has them. The digest leaves that out,
// but XGBoost finds a frame's columns and categories by it.
#pragma once

#include "src/data/dataset.h"
#include "src/model/manifest.h"
#include "src/model/run_differences.h"

namespace reproboost {

// Adds to `unchecked` what these datasets cannot show.
Findings CheckColumns(const Model& model, const Manifest& manifest,
                      std::span<const Dataset* const> datasets, const Context& context,
                      std::vector<std::string>& unchecked);

}  // namespace reproboost
