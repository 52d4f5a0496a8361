#include "src/model/column_summary.h"

#include <algorithm>
#include <functional>

namespace reproboost {
namespace {

// Of the first of the cell's two words.
size_t PlaceOf(size_t rank, size_t group) {
  constexpr size_t kCells = ColumnSummary::kCellsPerGroup;
  return 2 * (group * kCells + (Mix(~rank) >> (16 * group)) % kCells);
}

uint64_t FactorOf(size_t rank) { return RankFactor(static_cast<uint32_t>(rank)); }

void AddColumn(std::vector<uint64_t>& cells, size_t rank, uint64_t fingerprint) {
  for (size_t group = 0; group < ColumnSummary::kGroups; ++group) {
    const size_t place = PlaceOf(rank, group);
    cells[place] += fingerprint;
    cells[place + 1] += fingerprint * FactorOf(rank);
  }
}

// By how much that column has changed, if it is alone in one of its cells. Else 0.
uint64_t LoneChange(const std::vector<uint64_t>& cells, size_t rank) {
  for (size_t group = 0; group < ColumnSummary::kGroups; ++group) {
    const size_t place = PlaceOf(rank, group);
    if (cells[place] != 0 && cells[place + 1] == cells[place] * FactorOf(rank)) return cells[place];
  }
  return 0;
}

}  // namespace

std::optional<uint64_t> HashOfNames(std::span<const std::string> names) {
  if (names.empty()) return std::nullopt;
  uint64_t hash = Mix(names.size());
  for (const std::string& name : names) hash = Extend(hash, HashText(name));
  return hash;
}

ColumnSummary Summarize(const Fingerprints& data, std::span<const uint64_t> cuts) {
  ColumnSummary summary{data.columns.size(), HashOfNames(data.names),
                        std::vector<uint64_t>(ColumnSummary::kWords)};
  for (size_t rank = 0; rank < summary.count; ++rank) {
    AddColumn(summary.cells, rank, data.columns[rank]);
  }
  for (size_t rank = 0; rank < cuts.size(); ++rank) summary.cuts += cuts[rank] * FactorOf(rank);
  return summary;
}

ChangedColumns FindChangedColumns(const ColumnSummary& first, const ColumnSummary& second) {
  std::vector<uint64_t> cells(ColumnSummary::kWords);
  std::ranges::transform(first.cells, second.cells, cells.begin(), std::minus<>());
  const auto has_more = [&] { return std::ranges::any_of(cells, std::identity()); };
  // Each column that is found empties a cell for good, unless the sums were made up.
  constexpr size_t kMostFound = ColumnSummary::kWords / 2;
  std::vector<size_t> ranks;
  for (bool has_found = true; has_found && has_more();) {
    has_found = false;
    for (size_t rank = 0; rank < first.count && ranks.size() < kMostFound; ++rank) {
      const uint64_t change = LoneChange(cells, rank);
      if (change == 0) continue;
      AddColumn(cells, rank, -change);
      ranks.push_back(rank);
      has_found = true;
    }
  }
  std::ranges::sort(ranks);
  return {ranks, has_more()};
}

}  // namespace reproboost
