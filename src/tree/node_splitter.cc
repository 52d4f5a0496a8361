#include "src/tree/node_splitter.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace reproboost {
namespace {

size_t HistogramCapacity(const BinLayout& layout, const TreeParams& params, size_t planes) {
  // Two to keep, and two for a wave of one pair of children.
  constexpr size_t kFewest = 4;
  return std::max(kFewest, params.histogram_bytes / (layout.slots * planes * sizeof(LimbSum)));
}

ParentNode AsParent(const OpenNode& node) {
  return {node.positions, node.split.candidate.rule, node.split.right_codes,
          node.histogram.has_value(), node.depth};
}

}  // namespace

NodeSplitter::NodeSplitter(Workspace& workspace, const TreeParams& params, size_t planes,
                           ColumnsFor columns_for)
    : workspace_(workspace),
      params_(params),
      columns_for_(std::move(columns_for)),
      capacity_(HistogramCapacity(workspace.layout(), params, planes)) {}

void NodeSplitter::SearchRoot(OpenNode& root) {
  const SplitQuery query = QueryFor(root, TakeHistogram());
  NodeSplit split = workspace_.SearchRoot(query, params_.split);
  Accept({&split, 1}, {&query, 1}, {&root, 1});
}

void NodeSplitter::SplitIntoLeaves(std::span<const OpenNode> parents,
                                   std::span<OpenNode> children) {
  Level level;
  for (const OpenNode& parent : parents) level.parents.push_back(AsParent(parent));
  Run(level, children);
}

void NodeSplitter::SplitAndSearch(std::span<const OpenNode> parents, std::span<OpenNode> children) {
  for (size_t next = 0; next < parents.size();) {
    const size_t first = next;
    Level wave;
    do {
      const std::optional<HistogramId> kept = parents[next].histogram;
      wave.parents.push_back(AsParent(parents[next]));
      wave.children.push_back(QueryFor(children[2 * next], kept ? *kept : TakeHistogram()));
      wave.children.push_back(QueryFor(children[2 * next + 1], TakeHistogram()));
    } while (++next < parents.size() && InUse() + 2 <= capacity_);
    Run(wave, children.subspan(2 * first, wave.children.size()));
  }
}

void NodeSplitter::Run(const Level& level, std::span<OpenNode> children) {
  LevelResult result = workspace_.SplitLevel(level, params_.split);
  for (size_t i = 0; i < level.parents.size(); ++i) {
    const auto [left, right] = level.parents[i].positions.SplitAfter(result.left_rows[i]);
    children[2 * i].positions = left;
    children[2 * i + 1].positions = right;
  }
  Accept(result.splits, level.children, children);
}

SplitQuery NodeSplitter::QueryFor(const OpenNode& node, HistogramId histogram) const {
  return {node.sum, histogram, node.bounds, columns_for_(node), node.outputs};
}

void NodeSplitter::Accept(std::span<NodeSplit> splits, std::span<const SplitQuery> queries,
                          std::span<OpenNode> nodes) {
  std::vector<size_t> wanted;
  for (size_t i = 0; i < splits.size(); ++i) {
    OpenNode& node = nodes[i];
    if (params_.IsWorthwhile(splits[i].candidate.gain)) node.split = std::move(splits[i]);
    if (node.WillSplit() && params_.MaySplitAt(node.depth + 1)) {
      wanted.push_back(i);
    } else {
      free_.push_back(queries[i].histogram);
    }
  }
  for (const size_t i : wanted) {
    if (InUse() > capacity_ / 2) {
      free_.push_back(queries[i].histogram);
    } else {
      nodes[i].histogram = queries[i].histogram;
    }
  }
}

HistogramId NodeSplitter::TakeHistogram() {
  if (free_.empty()) return issued_++;
  const HistogramId histogram = free_.back();
  free_.pop_back();
  return histogram;
}

}  // namespace reproboost
