#include "src/tree/split_finder.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace reproboost {
namespace {

size_t HistogramCapacity(const BinLayout& layout, const TreeParams& params, const Grid& grid) {
  // Two to keep, and two for a wave of one pair of children.
  constexpr size_t kFewest = 4;
  return std::max(kFewest, params.histogram_bytes / (layout.slots * grid.limbs * sizeof(LimbSum)));
}

}  // namespace

SplitFinder::SplitFinder(Workspace& workspace, Workers& workers, const TreeParams& params,
                         const Grid& grid, ColumnsFor columns_for)
    : workspace_(workspace),
      workers_(workers),
      params_(params),
      columns_for_(std::move(columns_for)),
      capacity_(HistogramCapacity(workspace.layout(), params, grid)) {}

void SplitFinder::FindForRoot(OpenNode& root) {
  Build(root);
  FinishWave();
}

void SplitFinder::FindForChildren(std::span<const OpenNode> parents, std::span<OpenNode> children) {
  std::vector<size_t> rows;
  for (const OpenNode& child : children) rows.push_back(child.positions.size());
  workers_.SumEach(std::span(rows));
  for (size_t i = 0; i < parents.size(); ++i) {
    if (InUse() + 2 > capacity_) FinishWave();
    OpenNode* smaller = &children[2 * i];
    OpenNode* larger = &children[2 * i + 1];
    if (rows[2 * i] > rows[2 * i + 1]) std::swap(smaller, larger);
    const HistogramId built = Build(*smaller);
    if (const std::optional<HistogramId> kept = parents[i].histogram) {
      subtractions_.push_back({*kept, built});
      Enlist(*larger, *kept);
    } else {
      Build(*larger);
    }
  }
  FinishWave();
}

HistogramId SplitFinder::Build(OpenNode& node) {
  if (free_.empty()) free_.push_back(issued_++);
  const HistogramId histogram = free_.back();
  free_.pop_back();
  builds_.push_back({node.positions, histogram});
  Enlist(node, histogram);
  return histogram;
}

void SplitFinder::Enlist(OpenNode& node, HistogramId histogram) {
  wave_.push_back(&node);
  queries_.push_back({node.sum, histogram, node.bounds, columns_for_(node)});
}

// Several histograms to an exchange, but in bounded memory.
void SplitFinder::AddOtherWorkers() {
  constexpr size_t kMostSums = size_t{1} << 18;
  std::vector<LimbSum> sums;
  size_t first = 0;
  for (size_t i = 0; i < builds_.size(); ++i) {
    const std::vector<LimbSum> own = workspace_.ReadHistogram(builds_[i].histogram);
    sums.insert(sums.end(), own.begin(), own.end());
    if (sums.size() < kMostSums && i + 1 < builds_.size()) continue;
    workers_.SumEach(std::span(sums));
    for (size_t start = 0; first <= i; ++first, start += own.size()) {
      workspace_.SetHistogram(builds_[first].histogram, std::span(sums).subspan(start, own.size()));
    }
    sums.clear();
  }
}

void SplitFinder::FinishWave() {
  workspace_.BuildHistograms(builds_);
  if (!workers_.is_alone()) AddOtherWorkers();
  workspace_.SubtractHistograms(subtractions_);
  std::vector<NodeSplit> splits = workspace_.BestSplits(queries_, params_.split);

  std::vector<size_t> wanted;
  for (size_t i = 0; i < wave_.size(); ++i) {
    OpenNode& node = *wave_[i];
    if (params_.IsWorthwhile(splits[i].candidate.gain)) node.split = std::move(splits[i]);
    if (node.WillSplit() && params_.MaySplitAt(node.depth + 1)) {
      wanted.push_back(i);
    } else {
      free_.push_back(queries_[i].histogram);
    }
  }
  for (const size_t i : wanted) {
    if (InUse() > capacity_ / 2) {
      free_.push_back(queries_[i].histogram);
    } else {
      wave_[i]->histogram = queries_[i].histogram;
    }
  }
  wave_.clear();
  queries_.clear();
  builds_.clear();
  subtractions_.clear();
}

}  // namespace reproboost
