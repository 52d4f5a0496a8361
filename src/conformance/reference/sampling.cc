#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

uint64_t M(uint64_t x) {
  uint64_t z = x + 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

uint64_t Cell(uint64_t rank, float value) {
  return rank << 32 | std::bit_cast<uint32_t>(value == 0 ? 0 : value);
}

std::vector<uint64_t> ContentOf(const Table& table, size_t row) {
  std::vector<uint64_t> cells = {Cell(0x80000000U, table.labels[row]),
                                 Cell(0xFFFFFFFFU, table.Weight(row))};
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const float value = table.columns[column][row];
    if (std::isnan(value)) continue;
    cells.push_back(column < table.categorical_columns ? M(M(column) ^ static_cast<uint64_t>(value))
                                                       : Cell(column, value));
  }
  return cells;
}

}  // namespace

Draws::Draws(const TreeParams& params, size_t round, size_t tree)
    : params(params), hash(M(M(M(params.seed) ^ round) ^ tree)) {}

std::vector<bool> Draws::KeptRows(const Table& table) const {
  std::vector<bool> kept(table.rows(), true);
  std::map<std::vector<uint64_t>, uint64_t> seen;
  for (size_t row = 0; params.subsample < 1 && row < table.rows(); ++row) {
    const std::vector<uint64_t> content = ContentOf(table, row);
    uint64_t low = 0;
    uint64_t high = 0;
    for (const uint64_t cell : content) {
      low += M(cell);
      high += M(~cell);
    }
    const uint64_t key = M(M(M(low) ^ high) ^ seen[content]++);
    kept[row] = static_cast<double>(M(M(M(hash)) ^ key) >> 32) <
                std::floor(std::ldexp(params.subsample, 32));
  }
  return kept;
}

std::set<uint32_t> Draws::BarredColumns(size_t columns, size_t depth, int32_t node) const {
  std::vector<uint32_t> left(columns);
  std::iota(left.begin(), left.end(), 0);
  std::set<uint32_t> barred;
  const auto draw = [&](uint64_t purpose, uint64_t instance, float share) {
    const uint64_t stream = M(M(hash ^ purpose) ^ instance);
    std::ranges::sort(left, {}, [&](uint32_t column) { return M(stream ^ M(column)); });
    const int count = std::max(1, static_cast<int>(share * static_cast<float>(left.size())));
    barred.insert(left.begin() + count, left.end());
    left.resize(count);
  };
  draw(1, 0, params.colsample_bytree);
  draw(2, depth, params.colsample_bylevel);
  draw(3, node, params.colsample_bynode);
  return barred;
}

}  // namespace reproboost::reference
