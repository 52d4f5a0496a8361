#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "src/backend/histogram_tasks.h"
#include "src/backend/level.h"
#include "src/backend/vector_work.h"

namespace reproboost {

// The search for splits in a tree with vector leaves. See row_passes.h for a Place, whose scope the
// caller holds.
template <typename Place>
class VectorSplitsOn {
 public:
  VectorSplitsOn(Place place, const BinLayout& layout) : place_(std::move(place)), layout_(layout) {
    for (const ColumnBins& bins : layout.columns) {
      widest_ = std::max<size_t>(widest_, bins.bins);
      if (bins.is_categorical) code_words_ = std::max(code_words_, WordsFor(bins.bins + 1));
    }
  }

  // `common` has the columns, policies and parameters, in the place's memory. The tasks have been
  // added up, and their siblings are subtracted here.
  std::vector<NodeSplit> Search(std::span<const HistogramTask> tasks,
                                std::span<const SplitQuery> queries,
                                const std::function<LimbSum*(HistogramId)>& histogram_at,
                                std::span<const Grid> grids, NodeSearch common) {
    const size_t columns = layout_.columns.size();
    const size_t count = queries.size();
    std::vector<VectorTask> nodes;
    std::vector<OutputNode> parts;
    BitSet allowed(count * WordsFor(columns), ~BitWord{0});
    for (const SplitQuery& query : queries) {
      std::ranges::copy(query.columns, &allowed[nodes.size() * WordsFor(columns)]);
      nodes.push_back({histogram_at(query.histogram), nullptr});
      parts.insert(parts.end(), query.outputs.begin(), query.outputs.end());
    }
    for (const auto& [positions, node, sibling] : tasks) {
      if (sibling) nodes[*sibling].sibling = nodes[node].histogram;
    }
    common.allowed = allowed_.Upload(allowed);
    const VectorJob job{{common, grids.size(), parts_.Upload(parts), grids_.Upload(grids)},
                        columns,
                        tasks_.Upload(nodes),
                        by_column_.EnsureSize(count * columns),
                        best_.Zeros(count),
                        lefts_.Zeros(parts.size()),
                        right_codes_.Zeros(count * code_words_),
                        code_words_};
    const size_t bytes = (widest_ + 1) * VectorScan<Int128, int>::kScratchPerBin;
    if (grids.front().limbs == 1) {
      place_.ForEachInTeam("scan columns for vectors", count * columns, widest_, bytes,
                           ScanWork<int64_t>{job});
    } else {
      place_.ForEachInTeam("scan columns for vectors", count * columns, widest_, bytes,
                           ScanWork<Int128>{job});
    }
    place_.ForEachInTeam("choose vector splits", count, widest_, bytes, ChooseWork{job});
    return Results(count, grids.size());
  }

 private:
  template <typename T>
  using Array = typename Place::template Array<T>;

  std::vector<NodeSplit> Results(size_t count, size_t outputs) const {
    const std::vector<Candidate> best = best_.Download(count);
    const std::vector<GradientSum> lefts = lefts_.Download(count * outputs);
    const BitSet codes = right_codes_.Download(count * code_words_);
    std::vector<NodeSplit> splits(count);
    for (size_t i = 0; i < count; ++i) {
      if (best[i].gain == 0) continue;
      const ColumnBins bins = layout_.columns.at(best[i].rule.column);
      const auto own_codes = std::span(codes).subspan(
          i * code_words_, bins.is_categorical ? WordsFor(bins.bins + 1) : 0);
      const auto own_lefts = std::span(lefts).subspan(i * outputs, outputs);
      splits[i] = {{best[i], {}},
                   {own_codes.begin(), own_codes.end()},
                   {own_lefts.begin(), own_lefts.end()}};
    }
    return splits;
  }

  Place place_;
  const BinLayout& layout_;
  size_t widest_ = 0;
  size_t code_words_ = 0;
  Array<VectorTask> tasks_{place_};
  Array<OutputNode> parts_{place_};
  Array<Grid> grids_{place_};
  Array<BitWord> allowed_{place_};
  Array<Candidate> by_column_{place_};
  Array<Candidate> best_{place_};
  Array<GradientSum> lefts_{place_};
  Array<BitWord> right_codes_{place_};
};

}  // namespace reproboost
