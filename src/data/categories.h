// A categorical column holds *codes*: whole numbers, which a dictionary may give values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "src/data/array_view.h"
#include "src/runtime/limits.h"

namespace reproboost {

using CategoryCode = uint32_t;
// Integers sort by size, and texts by their bytes.
using Category = std::variant<int64_t, std::string>;

// Empty for a column whose codes are their own values, or which is not categorical.
struct Dictionary {
  std::vector<Category> values;  // By code; all of one kind.
  // XGBoost predicts from integer categories only if they have the type that it was trained on.
  ElementType integer_type = ElementType::kInt64;

  bool empty() const { return values.empty(); }
  bool is_text() const { return !empty() && std::holds_alternative<std::string>(values.front()); }
  // New ones go last, so that old codes keep their meaning.
  void Add(const Dictionary& more);
  Category ValueOf(CategoryCode code) const { return empty() ? Category(code) : values.at(code); }
};

void CheckCategoryCount(const std::string& column, size_t count);

// For messages.
std::string Describe(const Category& category);

// For each of `wanted`, its place in `listed`, if it is there.
std::vector<std::optional<CategoryCode>> FindCodes(std::span<const Category> wanted,
                                                   std::span<const Category> listed);

}  // namespace reproboost
