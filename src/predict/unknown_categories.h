// The cells of a table whose category a model does not list.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "src/data/dataset.h"

namespace reproboost {

struct UnknownCategories {
  size_t column;
  size_t cells;
  Category first;  // The lowest of them.
};

// `known` has a dictionary for each of the dataset's columns, or none. Where only the model has
// one, the data holds its codes. Of this worker's rows; they are read only if they could hold any.
// Throws if a categorical column has a number that is no code.
std::vector<UnknownCategories> FindUnknownCategories(const Schema& known, const Dataset& dataset,
                                                     WeightlessRows weightless,
                                                     const Context& context);

// Gives one warning for all of them.
void WarnOfUnknownCategories(const Schema& known, const Dataset& dataset, const Context& context);

}  // namespace reproboost
