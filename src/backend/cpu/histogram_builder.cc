#include "src/backend/cpu/histogram_builder.h"

#include <algorithm>
#include <mutex>

namespace reproboost::cpu {
namespace {

// Calls visit on the stretch of a histogram that each limb of the panel has.
template <typename Visit>
void ForEachLimb(const Panel& panel, size_t slots, int limbs, Visit visit) {
  for (int limb = 0; limb < limbs; ++limb) {
    visit(Range{limb * slots + panel.slots.begin, limb * slots + panel.slots.end});
  }
}

}  // namespace

struct HistogramBuilder::Unit {
  size_t node = 0;
  const Panel* panel = nullptr;
  size_t pieces = 0;
  std::mutex mutex;
  size_t pieces_added = 0;
};

struct HistogramBuilder::Piece {
  Unit* unit;
  std::span<const RowIndex> rows;
  size_t cost;
};

HistogramBuilder::HistogramBuilder(const BinnedTable& table, SimdTarget target,
                                   const Context& context)
    : table_(table), target_(target), context_(context), spaces_(context.threads()) {}

// Page by page, or each node would read all of a table on disk.
void HistogramBuilder::Build(std::span<const NodeRows> nodes, TreeLimbs limbs, const Done& done) {
  const size_t page_rows = table_.page_rows();
  std::vector<NodeRows> rest(nodes.begin(), nodes.end());
  for (size_t end = page_rows; end < limbs.rows; end += page_rows) {
    std::vector<NodeRows> page = rest;
    for (size_t i = 0; i < rest.size(); ++i) {
      const auto next = std::ranges::lower_bound(rest[i].rows, end);
      page[i].rows = {rest[i].rows.begin(), next};
      rest[i].rows = {next, rest[i].rows.end()};
    }
    AddPage(page, limbs, /*is_first=*/end == page_rows, nullptr);
  }
  AddPage(rest, limbs, /*is_first=*/page_rows >= limbs.rows, done);
}

void HistogramBuilder::AddPage(std::span<const NodeRows> nodes, TreeLimbs limbs, bool is_first,
                               const Done& done) {
  const size_t slots = table_.layout().slots;
  std::vector<Unit> units(nodes.size() * table_.panels().size());
  const std::vector<Piece> pieces = CutPieces(nodes, units);
  context_.ParallelFor(pieces.size(), [&](size_t index, size_t thread) {
    ThreadSpace& space = spaces_[thread];
    Unit& unit = *pieces[index].unit;
    LimbSum* whole = nodes[unit.node].histogram;
    const auto clear = [&](LimbSum* histogram) {
      ForEachLimb(*unit.panel, slots, limbs.count,
                  [&](Range own) { std::fill_n(histogram + own.begin, own.size(), LimbSum{}); });
    };
    if (unit.pieces == 1) {
      if (is_first) clear(whole);
      AddPiece(pieces[index], limbs, whole, space);
    } else {
      space.partial.EnsureSize(slots * limbs.count);
      LimbSum* partial = space.partial.data();
      clear(partial);
      AddPiece(pieces[index], limbs, partial, space);
      const std::scoped_lock lock(unit.mutex);
      ForEachLimb(*unit.panel, slots, limbs.count, [&](Range own) {
        if (is_first && unit.pieces_added == 0) {
          std::copy_n(partial + own.begin, own.size(), whole + own.begin);
          return;
        }
        for (size_t slot = own.begin; slot < own.end; ++slot) whole[slot] += partial[slot];
      });
      if (++unit.pieces_added < unit.pieces) return;
    }
    if (done) done(unit.node, *unit.panel);
  });
}

// Pieces shrink as the work runs out, so that the threads end together at whatever pace they go.
std::vector<HistogramBuilder::Piece> HistogramBuilder::CutPieces(std::span<const NodeRows> nodes,
                                                                 std::span<Unit> units) const {
  std::vector<Piece> wholes;
  size_t remaining = 0;
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const Panel& panel : table_.panels()) {
      Unit& unit = units[wholes.size()];
      unit.node = node;
      unit.panel = &panel;
      const size_t cost = nodes[node].rows.size() * panel.row_values + panel.slots.size();
      wholes.push_back({&unit, nodes[node].rows, cost});
      remaining += cost;
    }
  }
  std::ranges::stable_sort(wholes, std::greater(), &Piece::cost);

  std::vector<Piece> pieces;
  for (Piece rest : wholes) {
    const Panel& panel = *rest.unit->panel;
    // A piece costs a clearing and a merge, which its rows should outweigh.
    const size_t fewest_rows = CeilDiv(8 * panel.slots.size() + 4096, panel.row_values);
    while (context_.threads() > 1) {
      const size_t fair_rows = remaining / (2 * context_.threads()) / panel.row_values;
      const size_t rows = std::max(fair_rows, fewest_rows);
      if (rest.rows.size() < rows + std::max(rows / 2, fewest_rows)) break;
      pieces.push_back({rest.unit, rest.rows.first(rows), rows * panel.row_values});
      rest = {rest.unit, rest.rows.subspan(rows), rest.cost - pieces.back().cost};
      remaining -= pieces.back().cost;
      ++rest.unit->pieces;
    }
    pieces.push_back(rest);
    remaining -= rest.cost;
    ++rest.unit->pieces;
  }
  return pieces;
}

void HistogramBuilder::AddPiece(const Piece& piece, TreeLimbs limbs, LimbSum* histogram,
                                ThreadSpace& space) const {
  const BinLayout& layout = table_.layout();
  const Panel& panel = *piece.unit->panel;
  const auto columns = std::span(layout.columns).subspan(panel.columns.begin, panel.columns.size());
  for (int limb = 0; limb < limbs.count; ++limb) {
    Accumulate(target_, panel.codes,
               {columns, piece.rows, limbs.limbs + limb * limbs.rows,
                histogram + limb * layout.slots, &space.scratch});
  }
}

}  // namespace reproboost::cpu
