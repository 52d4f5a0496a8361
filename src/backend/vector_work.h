// What a team does in the search for vector splits.
#pragma once

#include "src/rules/vector_scan.h"

namespace reproboost {

// A node to search, in host or device memory.
struct VectorTask {
  LimbSum* histogram;
  const LimbSum* sibling;  // If set, the histogram holds the parent's sums, and first loses these.
};

struct VectorJob {
  VectorSearch first;  // Of the first task. The allowed columns and the parts of the others follow.
  size_t columns;
  const VectorTask* tasks;
  Candidate* by_column;
  // By task.
  Candidate* best;
  GradientSum* lefts;
  BitWord* right_codes;
  size_t code_words;

  RB_HOST_DEVICE VectorSearch Node(size_t task) const {
    VectorSearch node = first;
    node.common.histogram = tasks[task].histogram;
    node.common.allowed += task * WordsFor(columns);
    node.parts += task * node.outputs;
    return node;
  }
};

// For each column of each task.
template <typename Integer>
struct ScanWork {
  VectorJob job;

  template <typename Team>
  RB_HOST_DEVICE void operator()(const Team& team, size_t index, Scratch scratch) const {
    const VectorTask task = job.tasks[index / job.columns];
    const VectorSearch node = job.Node(index / job.columns);
    const auto column = static_cast<uint32_t>(index % job.columns);
    const ColumnBins bins = node.common.columns[column];
    // Also in a column that is not allowed, as it may be for a child.
    for (size_t plane = 0; task.sibling != nullptr && plane < node.outputs * node.grids[0].limbs;
         ++plane) {
      const size_t first = plane * node.common.slots + bins.first_slot;
      team.Stride({first, first + bins.bins}, [=](size_t slot) {
        task.histogram[slot] = task.histogram[slot] - task.sibling[slot];
      });
    }
    team.Once([&] { job.by_column[index] = {}; });
    if (node.common.Allows(column))
      VectorScan<Integer, Team>(node, column, team, scratch).FindBest(&job.by_column[index]);
  }
};

// For each task.
struct ChooseWork {
  VectorJob job;

  template <typename Team>
  RB_HOST_DEVICE void operator()(const Team& team, size_t task, Scratch scratch) const {
    team.Once([&] {
      Candidate best{};
      for (size_t i = task * job.columns; i < (task + 1) * job.columns; ++i) {
        if (job.by_column[i].Beats(best)) best = job.by_column[i];
      }
      job.best[task] = best;
    });
    const Candidate best = job.best[task];
    if (best.gain == 0) return;
    const VectorSearch node = job.Node(task);
    VectorScan<Int128, Team>(node, best.rule.column, team, scratch)
        .Describe(best.rule, job.right_codes + task * job.code_words,
                  job.lefts + task * node.outputs);
  }
};

}  // namespace reproboost
