#pragma once

#include <cstdint>

#include "src/data/batch.h"
#include "src/data/row_data.h"

namespace reproboost {

// Of the values as float32, in their order. It tells whether an iterator repeats itself; no model
// depends on it.
uint64_t Checksum(const Batch& features, const RowInputs& rows);

}  // namespace reproboost
