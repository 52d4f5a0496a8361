// Fingerprints of a table, which no order of its rows changes. They are sums of hashes, so they
// catch accidents and not forgery. docs/verifying.md gives the formulas: manifests hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/data/cells.h"
#include "src/data/dataset.h"

namespace reproboost {

// A cell is taken at rank 0, so that a column's sum does not depend on where it stands.
RB_HOST_DEVICE uint64_t CellFingerprint(uint64_t cell) { return Mix(cell); }
// What its fingerprints are multiplied by in their rows' sums.
RB_HOST_DEVICE uint64_t RankFactor(uint32_t rank) { return Mix(rank) | 1; }

// Adds each value's fingerprint, times the factor, to its row's sum. Returns the sum of the
// fingerprints.
template <typename CellOf>
RB_HOST_DEVICE uint64_t AddFingerprints(std::span<const float> values, uint64_t factor,
                                        uint64_t* by_row, CellOf cell_of) {
  uint64_t total = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t fingerprint =
        CellFingerprint(cell_of(values[i])) & (IsNan(values[i]) ? 0 : ~uint64_t{0});
    by_row[i] += fingerprint * factor;
    total += fingerprint;
  }
  return total;
}

RB_HOST_DEVICE uint64_t AddNumberFingerprints(std::span<const float> values, uint64_t factor,
                                              uint64_t* by_row) {
  return AddFingerprints(values, factor, by_row, [](float value) { return NumberCell(0, value); });
}
using NumberFingerprinter = uint64_t (*)(std::span<const float>, uint64_t, uint64_t*);

struct FeatureFingerprints {
  std::vector<uint64_t> by_row;
  std::vector<uint64_t> by_column;
};

FeatureFingerprints FingerprintFeatures(
    const Dataset& dataset, std::span<const uint32_t> ranks, const Context& context,
    NumberFingerprinter fingerprint_numbers = AddNumberFingerprints);

// Of the rows with weight, over all workers.
struct Fingerprints {
  size_t rows = 0;
  uint64_t table = 0;
  std::vector<std::string> names;  // Empty, or like the next in order of rank.
  std::vector<uint64_t> columns;
  std::vector<uint64_t> labels;
  uint64_t weight = 0;
  std::vector<uint64_t> base_margins;
  std::optional<uint64_t> row_id;
};

Fingerprints FingerprintsOf(const Dataset& dataset, const FeatureFingerprints& features,
                            std::span<const uint32_t> ranks, const Context& context);

}  // namespace reproboost
