// Reads a batch's numbers before they become float32, for a ResidualSurvey.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "src/data/batch.h"
#include "src/data/batch_reader.h"
#include "src/data/residuals.h"
#include "src/runtime/context.h"

namespace reproboost {

// Takes one pass.
void SurveyBatches(const BatchSource& source, const ReadRules& rules, const Context& context,
                   ResidualSurvey& survey);

// The first distinct numbers of each column, from a table that is costly to read again, or whose
// copy is float32. If a column has more of them than it has bins, two have been merged; so this
// finds what a pass would, for any max_bin up to the number that it keeps.
class WideSample {
 public:
  // The batch need not have been checked. `weights` are those of its rows, or empty.
  void Add(const Batch& batch, const Schema& schema, float missing, std::span<const float> weights);
  void AddTo(ResidualSurvey& survey) const;

 private:
  std::vector<Watch> watch_;
  // By column: each float32 and its residual, ascending.
  std::unordered_map<size_t, std::vector<std::pair<float, double>>> kept_;
};

}  // namespace reproboost
