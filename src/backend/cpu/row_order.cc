#include "src/backend/cpu/row_order.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "src/backend/cpu/partition_kernel.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kFewestTaskRows = 2048;

// Every thread gets equally many blocks, and several, as they differ in pace.
size_t BlockRows(size_t rows, size_t threads) {
  constexpr size_t kMostRows = std::numeric_limits<RowOffset>::max() + size_t{1};
  const size_t each = std::max<size_t>(CeilDiv(rows, kMostRows * threads), threads == 1 ? 1 : 2);
  return std::max(CeilDiv(rows, each * threads), kFewestTaskRows);
}

}  // namespace

RowOrder::RowOrder(size_t rows, SimdTarget target, const Context& context)
    : target_(target),
      context_(context),
      rows_{0, rows},
      block_rows_(BlockRows(rows, context.threads())),
      offsets_(rows),
      scratch_(context.threads()) {}

void RowOrder::Reset() {
  nodes_.clear();
  if (rows_.size() == 0) return;
  Runs& root = nodes_[0] = Runs(rows_.ChunkCount(block_rows_));
  context_.ParallelFor(root.size(), [&](size_t block, size_t /*thread*/) {
    const Range own = rows_.Chunk(block_rows_, block);
    root[block] = {&offsets_[own.begin], static_cast<uint32_t>(own.size()),
                   static_cast<RowIndex>(own.begin)};
    std::iota(root[block].offsets, root[block].offsets + own.size(), RowOffset{0});
  });
}

NodeRows RowOrder::RowsAt(Range positions) const {
  if (positions.size() == 0) return {};
  return {nodes_.at(positions.begin), positions.size()};
}

template <typename Visit>
void RowOrder::ForEachRun(std::span<const std::span<const RowRun>> nodes, Visit visit) const {
  const Range blocks{0, rows_.ChunkCount(block_rows_)};
  std::vector<size_t> ends;
  for (const std::span<const RowRun> runs : nodes)
    ends.push_back((ends.empty() ? 0 : ends.back()) + runs.size());
  // Deep in a tree most nodes are in few blocks, and looking for each in all would take longest.
  if (!nodes.empty() && 8 * ends.back() < nodes.size() * blocks.size()) {
    const size_t chunk = CeilDiv(ends.back() + 1, 16 * context_.threads());
    return context_.ParallelForChunks({0, ends.back()}, chunk, [&](Range some, size_t thread) {
      size_t node = std::ranges::upper_bound(ends, some.begin) - ends.begin();
      for (size_t run = some.begin; run < some.end; ++run) {
        while (run >= ends[node]) ++node;
        visit(node, run + nodes[node].size() - ends[node], thread);
      }
    });
  }
  context_.ParallelFor(blocks.size(), [&](size_t block, size_t thread) {
    const size_t first = block * block_rows_;
    for (size_t node = 0; node < nodes.size(); ++node) {
      const std::span<const RowRun> runs = nodes[node];
      const size_t place =
          runs.size() == blocks.size() ? block : PartitionPoint({0, runs.size()}, [&](size_t i) {
            return runs[i].first_of_block < first;
          });
      if (place < runs.size() && runs[place].first_of_block == first) visit(node, place, thread);
    }
  });
}

std::vector<RowIndex> RowOrder::Partition(std::span<const ParentNode> nodes,
                                          const BinnedTable& table) {
  std::vector<std::span<const RowRun>> runs(nodes.size());
  std::vector<size_t> starts = {0};  // Of each node's runs, among those of all.
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].positions.size() > 0) runs[node] = nodes_.at(nodes[node].positions.begin);
    starts.push_back(starts.back() + runs[node].size());
  }
  std::vector<uint32_t> lefts(starts.back());
  ForEachRun(runs, [&](size_t node, size_t place, size_t thread) {
    const SplitRule rule = nodes[node].rule;
    scratch_[thread].EnsureSize(block_rows_);
    lefts[starts[node] + place] =
        Separate(target_, table.ViewOf(rule.column),
                 {rule, nodes[node].right_codes, table.layout().columns[rule.column],
                  runs[node][place], scratch_[thread].data()});
  });

  std::vector<RowIndex> left_rows(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    const Range positions = nodes[node].positions;
    if (positions.size() == 0) continue;
    Runs& left = nodes_.at(positions.begin);
    Runs right;
    right.reserve(left.size());
    for (size_t place = starts[node]; RowRun& run : left) {
      const uint32_t count = lefts[place++];
      if (count < run.count)
        right.push_back({run.offsets + count, run.count - count, run.first_of_block});
      left_rows[node] += run.count = count;
    }
    std::erase_if(left, [](const RowRun& run) { return run.count == 0; });
    if (2 * left.size() < left.capacity()) left.shrink_to_fit();
    if (!right.empty()) nodes_[positions.begin + left_rows[node]] = std::move(right);
  }
  return left_rows;
}

template <typename Visit>
void RowOrder::ForEachInLeaves(const BinnedTree& tree, Visit visit) const {
  std::vector<std::span<const RowRun>> runs;
  std::vector<uint32_t> ids;
  for (uint32_t id = 0; id < tree.nodes.size(); ++id) {
    if (!tree.nodes[id].is_leaf()) continue;
    const Range positions = tree.positions[id];
    for (auto node = nodes_.lower_bound(positions.begin);
         node != nodes_.end() && node->first < positions.end; ++node) {
      runs.emplace_back(node->second);
      ids.push_back(id);
    }
  }
  ForEachRun(runs, [&](size_t node, size_t place, size_t /*thread*/) {
    visit(runs[node][place], ids[node]);
  });
}

void RowOrder::AddLeaves(const BinnedTree& tree, float* margins) const {
  ForEachInLeaves(tree, [&](RowRun run, uint32_t id) {
    float* own = margins + run.first_of_block;
    const float value = tree.nodes[id].value;
    for (const RowOffset offset : run.span()) own[offset] += value;
  });
}

std::vector<uint32_t> RowOrder::LeafOfEachRow(const BinnedTree& tree) const {
  std::vector<uint32_t> leaves(rows_.size());
  ForEachInLeaves(tree, [&](RowRun run, uint32_t id) {
    for (const RowOffset offset : run.span()) leaves[run.first_of_block + offset] = id;
  });
  return leaves;
}

std::vector<RowIndex> RowOrder::RowAtEachPosition() const {
  std::vector<RowIndex> rows;
  for (const auto& [position, runs] : nodes_) {
    for (const RowRun& run : runs) {
      for (const RowOffset offset : run.span()) rows.push_back(run.first_of_block + offset);
    }
  }
  return rows;
}

}  // namespace reproboost::cpu
