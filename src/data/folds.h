// The folds of a cross-validation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/data/dataset.h"

namespace reproboost {

struct FoldRule {
  size_t count = 0;
  bool is_stratified = false;  // Each label is spread evenly.
  bool is_shuffled = true;     // By the rows' keys. Else a fold is a stretch of the table.
  uint64_t seed = 0;
};

// Each fold's rows. If they are shuffled, neither which rows a fold has nor their order in it
// depends on the order of the table. Rows of weight zero are in none. A query stays whole, and
// keeps the order of its rows.
std::vector<std::vector<RowIndex>> MakeFolds(const Dataset& dataset, FeatureOrder order,
                                             const FoldRule& rule, const Context& context);

}  // namespace reproboost
