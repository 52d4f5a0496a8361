// What XGBoost reads from a model beside that which the digest covers.
#pragma once

#include "src/model/model.h"
#include "src/model/run_differences.h"

namespace reproboost {

// As the files have them, whatever their manifests say.
Findings CompareObjectiveSettings(const Model& first, const Model& second, const Sides& sides);
// Which trees make a round, as iteration_range and best_iteration count them.
Findings CompareRounds(const Model& first, const Model& second, const Sides& sides);
// What SHAP values, importances and leaf indices come from. For models with equal trees.
Findings CompareStatistics(const Model& first, const Model& second, const Sides& sides);

// Those under which XGBoost reads one table otherwise: names, types, and the index of categories.
Findings CompareColumns(const Model& first, const Model& second, const Sides& sides);
// Those that only decide which tables it accepts, or what bare codes mean.
Findings CompareListings(const Model& first, const Model& second, const Sides& sides);
// Names, types or categories that XGBoost would refuse or misread, whatever the data.
Findings FaultsInColumns(const Model& model, const std::string& side);

// best_iteration, and what predictions take from the recipe.
Findings CompareAttributes(const Model& first, const Model& second, const Sides& sides);
// No prediction depends on them.
Findings CompareBestScores(const Model& first, const Model& second, const Sides& sides);
// Unless the recipe's classes are as `reproboost train` numbers them.
Findings CheckClasses(const Model& model);

}  // namespace reproboost
