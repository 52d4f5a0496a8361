// All that the cut rule may ask about some columns, wherever their values are.
//
// Lay a column's values out in ascending order, each as wide as its integer weight. A *rank* is a
// position on that line, from 0 up to the total weight.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace reproboost {

struct ColumnTotal {
  uint64_t entries;
  uint64_t weight;
};

struct RankQuery {
  uint64_t column;  // Counted from the first of these columns.
  uint64_t rank;
};

// One distinct value, which covers the ranks from `below` up to below + weight.
struct RankedValue {
  uint64_t below;
  uint64_t weight;
  float value;
};

class Distributions {
 public:
  virtual ~Distributions() = default;

  virtual std::vector<ColumnTotal> Totals() = 0;

  // The value at each rank. Queries come in a few large calls, since a call may cost a kernel
  // launch or an exchange between workers.
  virtual std::vector<RankedValue> Select(std::span<const RankQuery> queries) = 0;
};

struct KeyQuery {
  uint32_t column;
  uint32_t key;  // An OrderedKey.

  bool operator==(const KeyQuery&) const = default;
};

// One worker's, which can be added to the others'.
class LocalDistributions : public Distributions {
 public:
  virtual std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) = 0;
};

}  // namespace reproboost
