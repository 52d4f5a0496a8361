#pragma once

#include <string_view>

namespace reproboost {

// Ends a message that says why the updater cannot serve.
inline constexpr std::string_view kUseTrainInstead =
    "reproboost.train, reproboost.XGBClassifier and reproboost.XGBRegressor work with any XGBoost "
    "from 3.1, and guarantee more";

// Opens the updaters' library, which registers them, if the loaded libxgboost can take it: one
// with other class layouts would crash. Else throws kUnsupported. Calling it again does no harm.
void LoadUpdater();

}  // namespace reproboost
