// What identifies a row, whatever its place, its container or the order of its columns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/cells.h"
#include "src/data/dataset.h"
#include "src/numeric/float_bits.h"
#include "src/numeric/hash.h"

namespace reproboost {

// For each row, the hash of the set of its cells.
std::vector<SetHash> HashFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                                  const Context& context);

// Adds each row's labels, weight and base margins to the hash of its features.
std::vector<SetHash> WithRowData(std::vector<SetHash> hashes, const RowData& data,
                                 const Context& context);

}  // namespace reproboost
