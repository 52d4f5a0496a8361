// One tree's draws, for host and device. Each is a hash of what it is for and of a key, never a
// place in a stream.
#pragma once

#include <cstddef>
#include <cstdint>

#include "src/numeric/elementary.h"
#include "src/numeric/hash.h"
#include "src/rules/tree_params.h"

namespace reproboost {

struct TreeKey {
  uint64_t round = 0;  // Counted from the model's first, also on a resume.
  uint64_t index = 0;  // Within the round.
};

// The rows that one tree learns from.
struct RowSample {
  static constexpr uint64_t kEveryRow = uint64_t{1} << 32;

  uint64_t stream = 0;
  uint64_t threshold = kEveryRow;

  RB_HOST_DEVICE bool KeepsAll() const { return threshold == kEveryRow; }
  RB_HOST_DEVICE bool Keeps(uint64_t row_key) const {
    return Extend(stream, row_key) >> 32 < threshold;
  }
};

// Takes the Count columns with the lowest tickets, of which no two are equal.
struct ColumnDraw {
  uint64_t stream;
  float share;

  // As many as XGBoost takes.
  RB_HOST_DEVICE size_t Count(size_t offered) const {
    const auto wanted = static_cast<size_t>(share * static_cast<float>(offered));
    if (share == 1 || wanted > offered) return offered;
    return wanted < 1 ? 1 : wanted;
  }
  // With weights, it is the time at which the column's exponential clock rings.
  RB_HOST_DEVICE uint64_t Ticket(ColumnPolicy column) const {
    const uint64_t hash = Extend(stream, Mix(column.rank));
    if (column.weight == 0) return hash;
    const auto time = static_cast<float>(-WideLog(ShareOfHash(hash)) / column.weight);
    return uint64_t{OrderedKey(time)} << 32 | column.rank;
  }
};

// A level's columns are drawn from the tree's, and a node's from its level's.
class TreeSample {
 public:
  TreeSample(const TreeParams& params, TreeKey key)
      : hash_(Extend(Extend(Mix(params.seed), key.round), key.index)),
        rows_(params.subsample),
        by_tree_(params.colsample_bytree),
        by_level_(params.colsample_bylevel),
        by_node_(params.colsample_bynode) {}

  RowSample Rows() const {
    return {Stream(kRows, 0), static_cast<uint64_t>(double{rows_} * RowSample::kEveryRow)};
  }

  bool DrawsColumns() const { return by_tree_ < 1 || by_level_ < 1 || by_node_ < 1; }
  RB_HOST_DEVICE ColumnDraw ForTree() const { return {Stream(kTreeColumns, 0), by_tree_}; }
  RB_HOST_DEVICE ColumnDraw ForLevel(size_t depth) const {
    return {Stream(kLevelColumns, depth), by_level_};
  }
  RB_HOST_DEVICE ColumnDraw ForNode(size_t id) const {
    return {Stream(kNodeColumns, id), by_node_};
  }

  // These are a round's, and take the key of its first tree.
  uint64_t ForPairs() const { return Stream(kPairs, 0); }
  uint64_t ForDropout(size_t step) const { return Stream(kDropout, step); }
  uint64_t ForProjection(size_t component) const { return Stream(kProjection, component); }

 private:
  enum Purpose : uint64_t {
    kRows,
    kTreeColumns,
    kLevelColumns,
    kNodeColumns,
    kPairs,
    kDropout,
    kProjection
  };

  RB_HOST_DEVICE uint64_t Stream(Purpose purpose, uint64_t instance) const {
    return Extend(Extend(hash_, purpose), instance);
  }

  uint64_t hash_;
  float rows_;
  float by_tree_;
  float by_level_;
  float by_node_;
};

}  // namespace reproboost
