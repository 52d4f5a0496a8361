// Passes over rows that are no part of a tree's level loop. Pointers are to the back end's memory,
// as a Workspace or a ValueTable gives them.
//
// Each is written once, for a *place*: cpu::HostPlace or the CUDA back end's DevicePlace. A place
// has Array<T>, a Scope that each call must hold, Atomics, and these, whose functors run there:
//
//   ForEach(name, count, visit)                  visit(i)
//   Sum(name, count, term_of)                    exactly
//   Tally(name, count, vote_of)                  of SizeVotes
//   ForEachInTeam(name, count, size, bytes, work)  work(team, i, scratch); see runtime/scratch.h
//   OnHost(array, count, edit)                   edit(span), which runs on the host
#pragma once

#include <span>
#include <vector>

#include "src/objective/gradient_job.h"
#include "src/objective/link.h"
#include "src/objective/pair_rule.h"
#include "src/objective/position_bias.h"
#include "src/rules/gradient_sample.h"

namespace reproboost {

struct QueryScores {
  ExactSum weighted;
  ExactSum weight;
  size_t unscored = 0;
};

// Of this worker's queries.
class QueryRanker {
 public:
  virtual ~QueryRanker() = default;

  // `bias` is empty unless the rule is unbiased. Returns the costs at its positions.
  virtual ByPosition<ExactSum> Gradients(const PairRule& rule, const GradientJob& job,
                                         uint64_t stream, const ByPosition<float>& bias) = 0;
  virtual QueryScores Score(const QueryMetric& metric, Link link, const float* margins) = 0;
};

// The Cox model's partial likelihood over all workers, with Breslow's rule for tied times.
class RiskSets {
 public:
  virtual ~RiskSets() = default;

  virtual void Gradients(const GradientJob& job) = 0;
  // Its negative logarithm, for each event.
  virtual double Surprise(const float* margins) = 0;
};

// Changes the gradients of a job's first outputs for one tree, and puts them back.
class GradientEditor {
 public:
  virtual ~GradientEditor() = default;

  virtual void Save(const GradientJob& job, size_t outputs) = 0;
  virtual void Restore(const GradientJob& job) = 0;
  // Writes an output for each vector of the basis, from those that were saved.
  virtual void Project(const GradientJob& job, std::span<const double> basis) = 0;

  // Of this worker's rows.
  virtual SizeTally TallySizes(const GradientJob& job, size_t outputs) = 0;
  // By the sizes that were tallied last.
  virtual void Sample(const GradientJob& job, size_t outputs, const GradientSample& sample,
                      const uint64_t* keys) = 0;
};

}  // namespace reproboost
