#include "src/backend/cpu/histograms.h"

#include <algorithm>

#include "src/backend/cpu/category_splits.h"
#include "src/backend/cpu/split_kernel.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kChunkSlots = 4096;

// Some of one node's rows. Its first piece goes to its own histogram, and others to partial ones.
struct Piece {
  Range positions;
  LimbSum* node_histogram;
  bool is_first;
};

// Deals the nodes' rows, in order, into shares of about equal cost. Only a share's first piece can
// continue a node, so a share needs at most one partial histogram.
std::vector<std::vector<Piece>> DealShares(std::span<const Piece> nodes, size_t threads,
                                           size_t rows_per_clearing) {
  size_t total = 0;
  for (const Piece& node : nodes) total += node.positions.size() + rows_per_clearing;
  // A partial histogram costs a clearing and a merge, which its share should outweigh.
  const size_t share_cost = std::max(CeilDiv(total, threads), 4 * rows_per_clearing);

  std::vector<std::vector<Piece>> shares(1);
  size_t cost = 0;
  for (Piece rest : nodes) {
    cost += rows_per_clearing;
    while (cost + rest.positions.size() > share_cost && shares.size() < threads) {
      const size_t taken = cost < share_cost ? share_cost - cost : 0;
      if (taken > 0) {
        const size_t cut = rest.positions.begin + taken;
        shares.back().push_back({{rest.positions.begin, cut}, rest.node_histogram, rest.is_first});
        rest = {{cut, rest.positions.end}, rest.node_histogram, false};
      }
      shares.emplace_back();
      cost = 0;
    }
    shares.back().push_back(rest);
    cost += rest.positions.size();
  }
  return shares;
}

}  // namespace

Histograms::Histograms(const BinnedTable& table, SimdTarget target, const Context& context)
    : table_(table), target_(target), context_(context), workers_(context.threads()) {}

void Histograms::StartTree(const Grid& grid) {
  grid_ = grid;
  pool_.SetLength(table_.layout().slots * grid.limbs);
}

// Page by page, or each node would read all of a table on disk.
void Histograms::Build(std::span<const HistogramBuild> builds, std::span<const RowIndex> row_order,
                       const Limb* limbs) {
  std::vector<HistogramBuild> parts(builds.begin(), builds.end());
  for (size_t first = 0; first == 0 || first < row_order.size(); first += table_.page_rows()) {
    for (size_t i = 0; i < builds.size(); ++i) {
      const auto position_of = [&](size_t row) {
        return PartitionPoint(builds[i].positions, [&](size_t at) { return row_order[at] < row; });
      };
      if (table_.page_rows() >= row_order.size()) break;
      parts[i].positions = {position_of(first), position_of(first + table_.page_rows())};
    }
    AddRows(parts, row_order, limbs, /*starts_empty=*/first == 0);
  }
}

void Histograms::AddRows(std::span<const HistogramBuild> builds,
                         std::span<const RowIndex> row_order, const Limb* limbs,
                         bool starts_empty) {
  const BinLayout& layout = table_.layout();
  std::vector<Piece> nodes;
  for (const HistogramBuild& build : builds) {
    nodes.push_back({build.positions, pool_.Allocate(build.histogram), true});
  }
  const auto shares =
      DealShares(nodes, context_.threads(), CeilDiv(layout.slots, table_.mean_row_length() + 1));

  context_.ParallelFor(shares.size(), [&](size_t share, size_t /*worker*/) {
    Worker& worker = workers_[share];
    for (const Piece& piece : shares[share]) {
      if (!piece.is_first) worker.partial.EnsureSize(pool_.length());
      LimbSum* histogram = piece.is_first ? piece.node_histogram : worker.partial.data();
      if (starts_empty || !piece.is_first) std::fill_n(histogram, pool_.length(), LimbSum{});
      for (int limb = 0; limb < grid_.limbs; ++limb) {
        const HistogramJob job{
            layout.columns, row_order.subspan(piece.positions.begin, piece.positions.size()),
            limbs + limb * row_order.size(), histogram + limb * layout.slots, &worker.scratch};
        Accumulate(target_, table_.by_row(), job);
      }
    }
  });

  context_.ParallelForChunks({0, pool_.length()}, kChunkSlots, [&](Range slots, size_t /*worker*/) {
    for (size_t share = 0; share < shares.size(); ++share) {
      if (shares[share].empty() || shares[share].front().is_first) continue;
      LimbSum* whole = shares[share].front().node_histogram;
      const LimbSum* partial = workers_[share].partial.data();
      for (size_t slot = slots.begin; slot < slots.end; ++slot) whole[slot] += partial[slot];
    }
  });
}

void Histograms::Subtract(std::span<const HistogramSubtraction> subtractions) {
  const Range all{0, pool_.length()};
  const size_t chunks = all.ChunkCount(kChunkSlots);
  context_.ParallelFor(subtractions.size() * chunks, [&](size_t task, size_t /*worker*/) {
    LimbSum* parent = pool_.At(subtractions[task / chunks].parent);
    const LimbSum* child = pool_.At(subtractions[task / chunks].child);
    const Range slots = all.Chunk(kChunkSlots, task % chunks);
    for (size_t slot = slots.begin; slot < slots.end; ++slot) {
      parent[slot] = parent[slot] - child[slot];
    }
  });
}

std::vector<NodeSplit> Histograms::BestSplits(std::span<const SplitQuery> queries,
                                              const SplitParams& params,
                                              std::span<const ColumnPolicy> policies) {
  const BinLayout& layout = table_.layout();
  const auto search_of = [&](const SplitQuery& query) {
    const BitWord* allowed = query.columns.empty() ? nullptr : query.columns.data();
    return NodeSearch{query.total,     pool_.At(query.histogram),
                      layout.slots,    layout.columns.data(),
                      policies.data(), allowed,
                      query.bounds,    grid_,
                      params};
  };
  const Range all{0, layout.columns.size()};
  const size_t chunk_columns = CeilDiv(all.size(), CeilDiv(layout.slots, kChunkSlots));
  const size_t chunks = all.ChunkCount(chunk_columns);
  std::vector<Split> found(queries.size() * chunks);
  context_.ParallelFor(found.size(), [&](size_t task, size_t /*worker*/) {
    const NodeSearch node = search_of(queries[task / chunks]);
    const Range columns = all.Chunk(chunk_columns, task % chunks);
    const Split numeric = BestNumericSplit(target_, node, columns);
    const Split categorical = BestCategorySplit(node, columns);
    found[task] = categorical.candidate.Beats(numeric.candidate) ? categorical : numeric;
  });

  std::vector<NodeSplit> best(queries.size());
  for (size_t task = 0; task < found.size(); ++task) {
    Split& own = best[task / chunks];
    if (found[task].candidate.Beats(own.candidate)) own = found[task];
  }
  context_.ParallelFor(
      layout.has_categories ? best.size() : 0, [&](size_t node, size_t /*worker*/) {
        const Candidate& winner = best[node].candidate;
        if (winner.gain > 0 && layout.columns[winner.rule.column].is_categorical) {
          best[node].right_codes = RightCodes(search_of(queries[node]), winner.rule);
        }
      });
  return best;
}

}  // namespace reproboost::cpu
