// Fingerprints of a table, which no order of its rows changes. They are sums of hashes, so they
// catch accidents and not forgery. docs/verifying.md gives the formulas: manifests hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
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

// The sums over rows are those of the table, the weights, the ids, the two bounds, each label and
// each base margin.
inline constexpr size_t kFirstLabelSum = 5;
RB_HOST_DEVICE size_t RowSumCount(size_t targets, size_t margin_columns) {
  return kFirstLabelSum + targets + margin_columns;
}

// Calls add(sum, amount) on each. `features` is the row's sum over its features.
template <typename Add>
RB_HOST_DEVICE void FingerprintRow(const RowView& data, size_t row, uint64_t features, Add add) {
  if (data.Weight(row) == 0) return;
  uint64_t whole = Mix(features);
  const auto take = [&](size_t sum, uint64_t cell) {
    add(sum, CellFingerprint(cell));
    whole = Extend(whole, cell);
  };
  take(1, NumberCell(0, data.Weight(row)));
  if (data.ids != nullptr) take(2, data.ids[row]);
  for (size_t i = 0; i < data.targets; ++i)
    take(kFirstLabelSum + i, NumberCell(0, data.Label(i, row)));
  for (size_t i = 0; i < data.margin_columns; ++i) {
    take(kFirstLabelSum + data.targets + i, NumberCell(0, data.BaseMargin(i, row)));
  }
  for (size_t side = 0; data.bounds != nullptr && side < 2; ++side) {
    take(3 + side, NumberCell(0, data.bounds[side * data.count + row]));
  }
  add(0, whole);
}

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
  std::map<std::string, uint64_t> extras = {};  // By name, of those that the table has.
  // Of this worker's features and weights in their order, if the host made these. Never stored.
  std::optional<uint64_t> stamp = {};

  // Of the rows and of their queries.
  uint64_t Whole() const;
};

// Among the extras. Both depend on all that the rows hold.
inline constexpr const char* kQueriesField = "queries";
inline constexpr const char* kQueryOrderField = "order_in_queries";

// From this worker's sums over its rows, and over each column.
Fingerprints FingerprintsOf(const Dataset& dataset, std::span<const uint32_t> ranks,
                            std::vector<uint64_t> sums, std::span<const uint64_t> by_column);

Fingerprints FingerprintOnHost(const Dataset& dataset, std::span<const uint32_t> ranks,
                               const Context& context,
                               NumberFingerprinter fingerprint_numbers = AddNumberFingerprints);

}  // namespace reproboost
