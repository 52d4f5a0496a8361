// A sparse table's values for a ValueTable, those in rows of weight zero included.
#pragma once

#include <cstddef>
#include <vector>

#include "src/backend/value_table.h"
#include "src/data/dataset.h"
#include "src/runtime/host_buffer.h"

namespace reproboost {

struct ValueEntries {
  ValueEntries() = default;
  ValueEntries(const Dataset& dataset, const Context& context);

  std::vector<size_t> offsets = {0};
  HostBuffer<ValueEntry> entries;  // In the dataset's storage.
};

}  // namespace reproboost
