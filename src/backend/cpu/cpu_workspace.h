#pragma once

#include <memory>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/workspace.h"

namespace reproboost::cpu {

std::unique_ptr<Workspace> MakeWorkspace(const Dataset& dataset, const Cuts& cuts, size_t outputs,
                                         SimdTarget target, const Context& context);

}  // namespace reproboost::cpu
