// The keys of rows, from the formulas in docs/how-it-works.md.
#include <bit>
#include <cmath>
#include <map>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

using Cells = std::vector<uint64_t>;

uint64_t Cell(uint64_t rank, float value) {
  return rank << 32 | std::bit_cast<uint32_t>(value == 0 ? 0 : value);
}

Cells ContentOf(const Table& table, size_t row) {
  Cells cells = {Cell(0x80000000U, table.labels[row]), Cell(0xFFFFFFFFU, table.Weight(row))};
  if (!table.lower_bounds.empty()) {
    cells.insert(cells.end(), {Cell(0xFFFFFFFDU, table.lower_bounds[row]),
                               Cell(0xFFFFFFFEU, table.upper_bounds[row])});
  }
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const float value = table.columns[column][row];
    if (std::isnan(value)) continue;
    cells.push_back(column < table.categorical_columns ? M(M(column) ^ static_cast<uint64_t>(value))
                                                       : Cell(column, value));
  }
  return cells;
}

uint64_t HashOf(const Cells& cells) {
  uint64_t low = 0;
  uint64_t high = 0;
  for (const uint64_t cell : cells) {
    low += M(cell);
    high += M(~cell);
  }
  return M(M(low) ^ high);
}

std::vector<uint64_t> Numbered(const std::vector<Cells>& contents) {
  std::map<uint64_t, uint64_t> seen;
  std::vector<uint64_t> keys;
  for (const Cells& cells : contents) keys.push_back(M(HashOf(cells) ^ seen[HashOf(cells)]++));
  return keys;
}

}  // namespace

uint64_t M(uint64_t x) {
  uint64_t z = x + 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

std::vector<std::vector<size_t>> QueriesOf(const Table& table) {
  std::map<float, std::vector<size_t>> by_id;
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.Weight(row) > 0) by_id[table.qid.empty() ? 0 : table.qid[row]].push_back(row);
  }
  std::vector<std::vector<size_t>> queries;
  for (const auto& [id, rows] : by_id) queries.push_back(rows);
  return queries;
}

std::vector<uint64_t> KeysOf(const Table& table, bool order_is_data) {
  std::vector<Cells> contents;
  for (size_t row = 0; row < table.rows(); ++row) contents.push_back(ContentOf(table, row));
  if (table.qid.empty()) return Numbered(contents);

  const std::vector<std::vector<size_t>> queries = QueriesOf(table);
  std::vector<Cells> of_queries;
  for (const std::vector<size_t>& rows : queries) {
    Cells& own = of_queries.emplace_back();
    for (const size_t row : rows) {
      if (order_is_data) contents[row].push_back(M(own.size()));
      own.push_back(HashOf(contents[row]));
    }
  }
  for (size_t query = 0; const uint64_t key : Numbered(of_queries)) {
    for (const size_t row : queries[query++]) contents[row].push_back(key);
  }
  return Numbered(contents);
}

}  // namespace reproboost::reference
