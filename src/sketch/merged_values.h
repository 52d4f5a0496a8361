#pragma once

#include <cstddef>

#include "src/data/dataset.h"
#include "src/runtime/context.h"
#include "src/sketch/cuts.h"

namespace reproboost {

// Warns once of the columns that have bins to spare only because float32 has merged their values.
// Every worker calls it. Only columns with fewer values than bins are read, so others cost nothing.
void WarnOfMergedValues(const Dataset& dataset, const Cuts& cuts, size_t max_bin,
                        const Context& context);

}  // namespace reproboost
