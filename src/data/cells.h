// A cell's value as an integer that no order of rows, columns or categories changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/data/schema.h"
#include "src/numeric/float_bits.h"
#include "src/numeric/hash.h"

namespace reproboost {

RB_HOST_DEVICE uint64_t NumberCell(uint32_t rank, float value) {
  return (uint64_t{rank} << 32) | BitCast<uint32_t>(value);
}

// `identity` is an integer category's value, or the hash of a text.
RB_HOST_DEVICE uint64_t CategoryCell(uint32_t rank, uint64_t identity) {
  return Extend(Mix(rank), identity);
}

// A Cells, in host or device memory.
struct CellsView {
  const uint8_t* is_categorical;
  const size_t* starts;  // Where each column's identities begin, and the last ends.
  const uint64_t* identities;

  // Of a canonical value that is not missing. Without a list of categories, a code is its own.
  RB_HOST_DEVICE uint64_t Of(size_t column, uint32_t rank, float value) const {
    if (is_categorical[column] == 0) return NumberCell(rank, value);
    const auto code = static_cast<CategoryCode>(value);
    const bool is_listed = starts[column] != starts[column + 1];
    return CategoryCell(rank, is_listed ? identities[starts[column] + code] : code);
  }
};

struct Cells {
  explicit Cells(const Schema& schema) {
    for (size_t column = 0; column < schema.columns; ++column) {
      is_categorical.push_back(schema.IsCategorical(column) ? 1 : 0);
      for (const Category& category : schema.DictionaryOf(column).values) {
        const auto* text = std::get_if<std::string>(&category);
        identities.push_back(text != nullptr ? HashText(*text) : std::get<int64_t>(category));
      }
      starts.push_back(identities.size());
    }
  }

  uint64_t Of(size_t column, uint32_t rank, float value) const {
    return CellsView{is_categorical.data(), starts.data(), identities.data()}.Of(column, rank,
                                                                                 value);
  }

  std::vector<uint8_t> is_categorical;
  std::vector<size_t> starts = {0};
  std::vector<uint64_t> identities;
};

}  // namespace reproboost
