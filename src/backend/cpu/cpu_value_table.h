#pragma once

#include <cstddef>
#include <memory>

#include "src/backend/value_table.h"
#include "src/data/dataset.h"

namespace reproboost::cpu {

std::unique_ptr<ValueTable> MakeValueTable(const Dataset& dataset, size_t outputs,
                                           const Context& context);

}  // namespace reproboost::cpu
