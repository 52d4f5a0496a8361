#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "src/data/schema.h"
#include "src/model/model.h"

namespace reproboost {

// Moves trees from the category codes of one schema to those of another.
class CategoryTranslator {
 public:
  CategoryTranslator(const Schema& from, const Schema& to);

  // A category that the other schema lacks is left out.
  std::vector<CategoryCode> Translate(size_t column, std::vector<CategoryCode> codes) const;
  void Translate(Tree& tree) const;

 private:
  // By column and code. Empty for a column whose codes stay.
  std::vector<std::vector<std::optional<CategoryCode>>> new_codes_;
};

}  // namespace reproboost
