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

// Of a value that is not missing, in a column that has no list of categories.
RB_HOST_DEVICE uint64_t PlainCell(bool is_categorical, uint32_t rank, float value) {
  return is_categorical ? CategoryCell(rank, static_cast<CategoryCode>(value))
                        : NumberCell(rank, value);
}

class Cells {
 public:
  explicit Cells(const Schema& schema)
      : is_categorical_(schema.columns), identities_(schema.columns) {
    for (size_t column = 0; column < schema.columns; ++column) {
      is_categorical_[column] = schema.IsCategorical(column) ? 1 : 0;
      for (const Category& category : schema.DictionaryOf(column).values) {
        const auto* text = std::get_if<std::string>(&category);
        identities_[column].push_back(text != nullptr ? HashText(*text)
                                                      : std::get<int64_t>(category));
      }
    }
  }

  // Of a canonical value that is not missing.
  uint64_t Of(size_t column, uint32_t rank, float value) const {
    const bool is_categorical = is_categorical_[column] != 0;
    if (!is_categorical || identities_[column].empty())
      return PlainCell(is_categorical, rank, value);
    return CategoryCell(rank, identities_[column][static_cast<CategoryCode>(value)]);
  }

 private:
  std::vector<uint8_t> is_categorical_;
  std::vector<std::vector<uint64_t>> identities_;
};

}  // namespace reproboost
