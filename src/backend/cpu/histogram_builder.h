// Shares the adding of rows among threads.
//
// The unit of work is one panel of one node, whose sums fit in the second-level cache. Threads take
// units largest first, and a unit too large for one thread in pieces. They add those to sums of
// their own, and in a second loop each joins the sums of a few columns.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/histogram_kernel.h"
#include "src/backend/cpu/node_rows.h"
#include "src/backend/cpu/tree_limbs.h"
#include "src/runtime/context.h"

namespace reproboost::cpu {

struct NodeToAdd {
  NodeRows rows;
  LimbSum* histogram;  // Null if its sums are only to be shown to `done`.
};

// One panel's part of a histogram.
struct PanelSums {
  const Panel* panel;
  LimbSum* first;
  size_t limb_stride;

  // Within the histogram of all columns.
  static PanelSums In(LimbSum* histogram, const Panel& panel, const BinLayout& layout) {
    return {&panel, histogram + panel.slots.begin, layout.slots};
  }
  std::span<LimbSum> At(int limb, Range slots) const {
    return {first + limb * limb_stride + (slots.begin - panel->slots.begin), slots.size()};
  }
};

// A larger panel has left the cache by the time it is complete, so any thread may as well go on.
inline constexpr size_t kCachedSums = size_t{1} << 15;

class HistogramBuilder {
 public:
  // Is told of some columns once they are complete, on the thread that has them in its cache.
  using Done = std::function<void(size_t node, PanelSums, Range columns)>;

  HistogramBuilder(const BinnedTable& table, SimdTarget target, const Context& context);

  // Each node must have a histogram if the table has several pages.
  void Build(std::span<const NodeToAdd> nodes, const TreeLimbs& limbs, const Done& done);
  // Cuts panels into ranges of columns, of about equally many slots, and visits those in parallel.
  void ForEachPart(std::span<const Panel* const> panels,
                   const std::function<void(size_t index, Range columns)>& visit) const;

 private:
  struct Unit;
  struct Piece;
  struct alignas(64) ThreadSpace {
    HistogramScratch for_kernel;
    HostBuffer<LimbSum> unkept;
    std::vector<HostBuffer<LimbSum>> partials;
    size_t partials_used = 0;
    const Unit* unit = nullptr;  // Of its latest piece, and where that went.
    PanelSums sums{};
  };

  void AddPage(std::span<const NodeToAdd> nodes, const TreeLimbs& limbs, bool is_first,
               const Done& done);
  std::vector<Piece> CutPieces(std::span<const NodeToAdd> nodes, std::span<Unit> units,
                               int limbs) const;
  PanelSums SumsFor(Piece& piece, int limbs, bool is_first, ThreadSpace& space) const;
  void Join(const Unit& unit, std::span<const Piece> pieces, Range columns, int limbs) const;

  const BinnedTable& table_;
  SimdTarget target_;
  const Context& context_;
  std::vector<ThreadSpace> spaces_;
};

}  // namespace reproboost::cpu
