#pragma once

#include <memory>
#include <string_view>

#include "src/backend/backend.h"

namespace reproboost {

// A back end that flips one bit in what `inner` makes at the stage of that name, or sends one bin's
// rows the wrong way. It shows that the checks can fail.
std::unique_ptr<Backend> WithFault(std::unique_ptr<Backend> inner, std::string_view stage);

}  // namespace reproboost
