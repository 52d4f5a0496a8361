#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/boost/params.h"
#include "src/model/model.h"
#include "src/sketch/cuts.h"
#include "tests/support/table.h"

namespace reproboost::reference {

// Correctly rounded, for finite terms whose partial sums stay finite.
double Sum(std::span<const double> terms);

Cuts CutsOf(const Table& table, size_t max_bin);

inline constexpr int32_t kNoBin = -1;
// kNoBin if the value is missing or the row's weight is zero.
int32_t BinOf(const Table& table, const Cuts& cuts, size_t column, size_t row);

using Margins = std::vector<std::vector<float>>;  // By output, then by row.
using Gradients = std::vector<GradientPair>;      // By row.

std::vector<float> BaseScoreOf(const Table& table, const Loss& loss);
Margins StartingMargins(const Table& table, const Loss& loss, std::span<const float> base_score);
std::vector<Gradients> GradientsOf(const Table& table, const Loss& loss, const Margins& margins);

struct Rounded {
  Grid grid;
  std::vector<GradientSum> units;  // By row.

  GradientSum SumOver(std::span<const size_t> rows) const;
};
Rounded Round(const Gradients& gradients);

// By bin.
std::vector<GradientSum> HistogramOf(const Table& table, const Cuts& cuts, size_t column,
                                     const Rounded& rounded, std::span<const size_t> rows);
Split BestSplit(const Table& table, const Cuts& cuts, const Rounded& rounded,
                std::span<const size_t> rows, const SplitParams& params);
// By the raw value, as a prediction does.
bool GoesLeft(const Table& table, const Cuts& cuts, SplitRule rule, size_t row);

Model Train(const Table& table, const Params& params, size_t rounds);

}  // namespace reproboost::reference
