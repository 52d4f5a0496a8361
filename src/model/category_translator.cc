#include "src/model/category_translator.h"

#include <algorithm>
#include <utility>

namespace reproboost {

CategoryTranslator::CategoryTranslator(const Schema& from, const Schema& to)
    : new_codes_(from.dictionaries.size()) {
  for (size_t column = 0; column < new_codes_.size(); ++column) {
    const std::vector<Category>& before = from.DictionaryOf(column).values;
    const std::vector<Category>& after = to.DictionaryOf(column).values;
    if (before != after) new_codes_[column] = FindCodes(before, after);
  }
}

std::vector<CategoryCode> CategoryTranslator::Translate(size_t column,
                                                        std::vector<CategoryCode> codes) const {
  if (column >= new_codes_.size() || new_codes_[column].empty()) return codes;
  std::vector<CategoryCode> translated;
  for (const CategoryCode code : codes) {
    if (code >= new_codes_[column].size()) continue;
    if (const auto new_code = new_codes_[column][code]) translated.push_back(*new_code);
  }
  std::ranges::sort(translated);
  return translated;
}

void CategoryTranslator::Translate(Tree& tree) const {
  for (auto& [id, codes] : tree.right_categories) {
    codes = Translate(tree.nodes[id].feature, std::move(codes));
  }
}

}  // namespace reproboost
