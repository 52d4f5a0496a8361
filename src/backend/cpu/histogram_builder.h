// Shares the adding of rows among threads.
//
// The unit of work is one panel of one node, whose histogram fits in the second-level cache.
// Threads take units largest first, and a unit too large for one thread in pieces.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/histogram_kernel.h"
#include "src/runtime/context.h"

namespace reproboost::cpu {

struct NodeRows {
  std::span<const RowIndex> rows;  // Ascending.
  LimbSum* histogram;
};

struct TreeLimbs {
  const Limb* limbs;  // Limb 0 of all rows, then limb 1, and so on.
  size_t rows;
  int count;
};

class HistogramBuilder {
 public:
  // Is told of each unit once it is complete, on the thread that has it in its cache.
  using Done = std::function<void(size_t node, const Panel&)>;

  HistogramBuilder(const BinnedTable& table, SimdTarget target, const Context& context);

  void Build(std::span<const NodeRows> nodes, TreeLimbs limbs, const Done& done);

 private:
  struct Unit;
  struct Piece;
  struct ThreadSpace {
    HistogramScratch scratch;
    HostBuffer<LimbSum> partial;
  };

  void AddPage(std::span<const NodeRows> nodes, TreeLimbs limbs, bool is_first, const Done& done);
  std::vector<Piece> CutPieces(std::span<const NodeRows> nodes, std::span<Unit> units) const;
  void AddPiece(const Piece& piece, TreeLimbs limbs, LimbSum* histogram, ThreadSpace& space) const;

  const BinnedTable& table_;
  SimdTarget target_;
  const Context& context_;
  std::vector<ThreadSpace> spaces_;
};

}  // namespace reproboost::cpu
