// Which of a level's histograms are added up from rows, and which follow by a subtraction.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "src/backend/level.h"
#include "src/collective/workers.h"

namespace reproboost {

// Nodes are named by their places among the queries. No two tasks touch one histogram.
struct HistogramTask {
  Range positions;
  size_t node;
  std::optional<size_t> sibling = {};  // Its histogram is the parent's, less this node's.
};

// Where a parent has a histogram, only its smaller child is added up. All workers choose alike.
std::vector<HistogramTask> TasksFor(const Level& level, std::span<const RowIndex> left_rows,
                                    Workers& workers);

// Replaces the histogram that each task has added up by its sum over all workers.
void AddOtherWorkers(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                     Workers& workers, const std::function<std::vector<LimbSum>(HistogramId)>& read,
                     const std::function<void(HistogramId, std::span<const LimbSum>)>& write);

}  // namespace reproboost
