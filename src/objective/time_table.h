#pragma once

#include <cstdint>
#include <vector>

#include "src/data/row_data.h"

namespace reproboost {

// The rows of a Cox model by time. A label is the time of an event or, if it is not above zero,
// minus that at which the row was censored.
struct TimeTable {
  explicit TimeTable(const RowData& data);

  // This worker's rows with weight, from the earliest on, and the number of each one's time.
  std::vector<RowIndex> rows;
  std::vector<uint32_t> times;

  // Over all workers.
  std::vector<uint32_t> events;  // By time.
  size_t most_tied = 0;          // The most rows that share a time.
};

}  // namespace reproboost
