#pragma once

#include <cstddef>
#include <memory>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/value_table.h"
#include "src/data/dataset.h"

namespace reproboost::cpu {

std::unique_ptr<ValueTable> MakeValueTable(const Dataset& dataset, size_t outputs,
                                           SimdTarget target, const Context& context);

}  // namespace reproboost::cpu
