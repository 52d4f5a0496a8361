#pragma once

#include <memory>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/simd_target.h"
#include "src/backend/workspace.h"

namespace reproboost::cpu {

std::unique_ptr<Workspace> MakeWorkspace(const Dataset& dataset,
                                         std::shared_ptr<const BinnedTable> table, size_t outputs,
                                         SimdTarget target, const Context& context);

}  // namespace reproboost::cpu
