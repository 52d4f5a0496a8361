// From margins to what XGBoost predicts. Both go output after output.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/margins.h"
#include "src/objective/link.h"
#include "src/runtime/context.h"

namespace reproboost {

std::vector<float> AllMargins(Margins& margins, size_t outputs);
void CopyMargins(Margins& from, Margins& to, size_t outputs);

// With `as_class_index`, each row gets only its likeliest class.
std::vector<float> ApplyLink(Link link, std::span<const float> margins, size_t outputs,
                             bool as_class_index, const Context& context);

}  // namespace reproboost
