#pragma once

#include <cstddef>
#include <vector>

namespace reproboost {

// Counts of the values that are present. Rows of weight zero are in none of them.
struct Census {
  size_t entries = 0;
  size_t longest_row = 0;
  std::vector<size_t> column_entries;
};

}  // namespace reproboost
