#pragma once

#include <memory>

#include "src/backend/backend.h"
#include "src/backend/cpu/simd_target.h"

namespace reproboost::cpu {

// The context must outlive the back end.
std::unique_ptr<Backend> MakeBackend(const Context& context, SimdTarget target = BestSimdTarget());

}  // namespace reproboost::cpu
