#pragma once

#include <memory>

#include "src/backend/cpu/simd_target.h"
#include "src/data/dataset.h"
#include "src/sketch/distributions.h"

namespace reproboost::cpu {

// Gathers the columns from all batches and sorts each in memory.
std::unique_ptr<LocalDistributions> SortColumns(const Dataset& dataset, Range columns,
                                                SimdTarget target, const Context& context);

}  // namespace reproboost::cpu
