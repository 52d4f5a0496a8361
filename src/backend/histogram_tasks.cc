#include "src/backend/histogram_tasks.h"

namespace reproboost {

std::vector<HistogramTask> TasksFor(const Level& level, std::span<const RowIndex> left_rows,
                                    Workers& workers) {
  std::vector<Range> positions;
  std::vector<size_t> rows;
  for (size_t parent = 0; parent < level.parents.size(); ++parent) {
    for (const Range side : level.parents[parent].positions.SplitAfter(left_rows[parent])) {
      positions.push_back(side);
      rows.push_back(side.size());
    }
  }
  workers.SumEach(std::span(rows));

  std::vector<HistogramTask> tasks;
  for (size_t parent = 0; parent < level.parents.size(); ++parent) {
    const size_t smaller = 2 * parent + (rows[2 * parent] > rows[2 * parent + 1] ? 1 : 0);
    const size_t larger = smaller ^ 1;
    if (level.parents[parent].has_histogram) {
      tasks.push_back({positions[smaller], smaller, larger});
    } else {
      tasks.insert(tasks.end(), {{positions[smaller], smaller}, {positions[larger], larger}});
    }
  }
  return tasks;
}

// Several histograms to an exchange, but in bounded memory.
void AddOtherWorkers(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                     Workers& workers, const std::function<std::vector<LimbSum>(HistogramId)>& read,
                     const std::function<void(HistogramId, std::span<const LimbSum>)>& write) {
  if (workers.is_alone()) return;
  constexpr size_t kMostSums = size_t{1} << 18;
  const auto histogram_of = [&](size_t task) { return queries[tasks[task].node].histogram; };
  std::vector<LimbSum> sums;
  size_t first = 0;
  for (size_t task = 0; task < tasks.size(); ++task) {
    const std::vector<LimbSum> own = read(histogram_of(task));
    sums.insert(sums.end(), own.begin(), own.end());
    if (sums.size() < kMostSums && task + 1 < tasks.size()) continue;
    workers.SumEach(std::span(sums));
    for (size_t start = 0; first <= task; ++first, start += own.size()) {
      write(histogram_of(first), std::span(sums).subspan(start, own.size()));
    }
    sums.clear();
  }
}

}  // namespace reproboost
