// What XGBoost offers, would change the model, and the engine does not have.
#pragma once

#include "src/runtime/settings.h"

namespace reproboost {

// Throws one error that names each such setting, and what to use instead.
void RefuseWhatIsLacking(Settings& settings);

}  // namespace reproboost
