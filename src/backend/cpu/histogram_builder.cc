#include "src/backend/cpu/histogram_builder.h"

#include <algorithm>
#include <utility>

namespace reproboost::cpu {
namespace {

// What clearing, subtracting and searching a slot cost, as values added.
constexpr size_t kSlotCost = 8;

}  // namespace

struct HistogramBuilder::Unit {
  size_t node = 0;
  PanelSums sums{};  // Its `first` is null if they are not kept.
  Range pieces;
  bool is_late = false;  // Whether it is completed in the second loop.
};

struct HistogramBuilder::Piece {
  Unit* unit;
  NodeRows rows;
  size_t cost;
  bool is_first = true;
  LimbSum* partial = nullptr;  // Set if it began sums that must be joined to the unit's.
};

HistogramBuilder::HistogramBuilder(const BinnedTable& table, SimdTarget target,
                                   const Context& context)
    : table_(table), target_(target), context_(context), spaces_(context.threads()) {}

// Page by page, or each node would read all of a table on disk.
void HistogramBuilder::Build(std::span<const NodeToAdd> nodes, const TreeLimbs& limbs,
                             const Done& done) {
  const size_t page_rows = table_.page_rows();
  std::vector<NodeToAdd> rest(nodes.begin(), nodes.end());
  for (size_t end = page_rows; end < limbs.rows; end += page_rows) {
    std::vector<NodeToAdd> page = rest;
    for (size_t i = 0; i < rest.size(); ++i) page[i].rows = rest[i].rows.TakeBelow(end);
    AddPage(page, limbs, /*is_first=*/end == page_rows, nullptr);
  }
  AddPage(rest, limbs, /*is_first=*/page_rows >= limbs.rows, done);
}

void HistogramBuilder::AddPage(std::span<const NodeToAdd> nodes, const TreeLimbs& limbs,
                               bool is_first, const Done& done) {
  std::vector<Unit> units(nodes.size() * table_.panels().size());
  std::vector<Piece> pieces = CutPieces(nodes, units, limbs.count);
  std::vector<const Unit*> late;
  std::vector<const Panel*> late_panels;
  for (Unit& unit : units) {
    const bool is_worth_sharing = units.size() < context_.threads() ||
                                  unit.sums.panel->slots.size() * limbs.count > kCachedSums;
    unit.is_late =
        unit.pieces.size() > 1 || (done && unit.sums.first != nullptr && is_worth_sharing);
    if (!unit.is_late) continue;
    late.push_back(&unit);
    late_panels.push_back(unit.sums.panel);
  }
  for (ThreadSpace& space : spaces_) {
    space.unit = nullptr;
    space.partials_used = 0;
  }

  context_.ParallelFor(pieces.size(), [&](size_t index, size_t thread) {
    ThreadSpace& space = spaces_[thread];
    Piece& piece = pieces[index];
    if (space.unit != piece.unit) space.sums = SumsFor(piece, limbs.count, is_first, space);
    space.unit = piece.unit;
    const Panel& panel = *space.sums.panel;
    for (int limb = 0; limb < limbs.count; ++limb) {
      Accumulate(
          target_, panel,
          {piece.rows, limbs.Plane(limb), limbs.columns.empty() ? nullptr : limbs.columns.data(),
           space.sums.At(limb, panel.slots).data(), &space.for_kernel});
    }
    if (done && !piece.unit->is_late) done(piece.unit->node, space.sums, panel.columns);
  });
  ForEachPart(late_panels, [&](size_t index, Range columns) {
    Join(*late[index], pieces, columns, limbs.count);
    if (done) done(late[index]->node, late[index]->sums, columns);
  });
}

// Pieces shrink as the work runs out, so that the threads end together at whatever pace they go.
std::vector<HistogramBuilder::Piece> HistogramBuilder::CutPieces(std::span<const NodeToAdd> nodes,
                                                                 std::span<Unit> units,
                                                                 int limbs) const {
  std::vector<Piece> wholes;
  size_t remaining = 0;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const auto [rows, histogram] = nodes[node];
    for (const Panel& panel : table_.panels()) {
      Unit& unit = units[wholes.size()];
      unit.node = node;
      unit.sums = histogram == nullptr ? PanelSums{&panel, nullptr, 0}
                                       : PanelSums::In(histogram, panel, table_.layout());
      wholes.push_back(
          {&unit, rows, rows.size() * panel.row_values + kSlotCost * panel.slots.size()});
      remaining += wholes.back().cost;
    }
  }
  std::ranges::sort(wholes, std::greater(), &Piece::cost);

  const size_t share = remaining / (4 * context_.threads());
  std::vector<Piece> pieces;
  for (Piece rest : wholes) {
    const Panel& panel = *rest.unit->sums.panel;
    rest.unit->pieces.begin = pieces.size();
    // A piece costs a clearing and a joining, which its rows should outweigh, though by less where
    // threads would otherwise be idle.
    const size_t least = std::clamp(share, 2 * panel.slots.size(), kSlotCost * panel.slots.size());
    // Large sums also take memory until they are joined, so a thread makes only about two.
    const bool is_large = panel.slots.size() * limbs > 4 * kCachedSums;
    const size_t fewest_rows =
        CeilDiv(std::max(least + 4096, is_large ? 2 * share : 0), panel.row_values);
    while (context_.threads() > 1 && rest.unit->sums.first != nullptr) {
      const size_t fair_rows = remaining / (2 * context_.threads()) / panel.row_values;
      const size_t rows = std::max(fair_rows, fewest_rows);
      if (rest.rows.size() < rows + std::max(rows / 2, fewest_rows)) break;
      pieces.push_back(
          {rest.unit, rest.rows.TakeFirst(rows), rows * panel.row_values, rest.is_first});
      rest.is_first = false;
      rest.cost -= pieces.back().cost;
      remaining -= pieces.back().cost;
    }
    pieces.push_back(rest);
    remaining -= rest.cost;
    rest.unit->pieces.end = pieces.size();
  }
  return pieces;
}

PanelSums HistogramBuilder::SumsFor(Piece& piece, int limbs, bool is_first,
                                    ThreadSpace& space) const {
  PanelSums sums = piece.unit->sums;
  const Range slots = sums.panel->slots;
  const auto use = [&](HostBuffer<LimbSum>& buffer) {
    buffer.EnsureSize(slots.size() * limbs);
    sums = {sums.panel, buffer.data(), slots.size()};
  };
  if (sums.first == nullptr) {
    use(space.unkept);
  } else if (!piece.is_first) {
    if (space.partials_used == space.partials.size()) space.partials.emplace_back();
    use(space.partials[space.partials_used++]);
    piece.partial = sums.first;
  } else if (!is_first) {
    return sums;
  }
  for (int limb = 0; limb < limbs; ++limb) std::ranges::fill(sums.At(limb, slots), LimbSum{});
  return sums;
}

void HistogramBuilder::Join(const Unit& unit, std::span<const Piece> pieces, Range columns,
                            int limbs) const {
  const Range slots = table_.layout().SlotsOf(columns);
  for (const Piece& piece : pieces.subspan(unit.pieces.begin, unit.pieces.size())) {
    if (piece.partial == nullptr) continue;
    const PanelSums partial{unit.sums.panel, piece.partial, unit.sums.panel->slots.size()};
    for (int limb = 0; limb < limbs; ++limb) {
      const std::span<LimbSum> whole = unit.sums.At(limb, slots);
      std::ranges::transform(whole, partial.At(limb, slots), whole.begin(), std::plus());
    }
  }
}

void HistogramBuilder::ForEachPart(std::span<const Panel* const> panels,
                                   const std::function<void(size_t, Range)>& visit) const {
  constexpr size_t kFewestSlots = 250;
  constexpr size_t kMostSlots = 8192;
  size_t slots = 0;
  for (const Panel* panel : panels) slots += panel->slots.size();
  const size_t wanted = std::clamp(slots / (4 * context_.threads()), kFewestSlots, kMostSlots);

  std::vector<std::pair<size_t, Range>> parts;
  for (size_t index = 0; index < panels.size(); ++index) {
    for (Range rest = panels[index]->columns; rest.size() > 0;) {
      const size_t end = PartitionPoint({rest.begin + 1, rest.end}, [&](size_t column) {
        return table_.layout().SlotsOf({rest.begin, column}).size() < wanted;
      });
      parts.emplace_back(index, Range{std::exchange(rest.begin, end), end});
    }
  }
  context_.ParallelFor(parts.size(), [&](size_t part, size_t /*thread*/) {
    visit(parts[part].first, parts[part].second);
  });
}

}  // namespace reproboost::cpu
