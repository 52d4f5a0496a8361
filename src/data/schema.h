#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "src/data/categories.h"

namespace reproboost {

// What gives a column its *rank*, which breaks ties and keys sampling.
enum class FeatureOrder { kPosition, kName };

inline std::string NameOf(FeatureOrder order) {
  return order == FeatureOrder::kName ? "name" : "position";
}

// For messages: by name if there are names, else by position.
std::string DescribeColumn(std::span<const std::string> names, size_t column);

// The columns of a table or a model. Each list is empty, or has an entry for every column.
struct Schema {
  size_t columns = 0;
  std::vector<std::string> names = {};
  std::vector<std::string> types = {};  // As in XGBoost: "c" is categorical.
  std::vector<Dictionary> dictionaries = {};

  bool IsCategorical(size_t column) const { return !types.empty() && types[column] == "c"; }
  const Dictionary& DictionaryOf(size_t column) const;
  std::string Describe(size_t column) const { return DescribeColumn(names, column); }
  std::vector<uint32_t> Ranks(FeatureOrder order) const;

  // Throws unless the lists fit one another and XGBoost would take them.
  void Check() const;
};

// Throws unless the model can be run on these columns. A categorical column for which is_idle holds
// may have any kind of categories, or none.
void RequireSameColumns(const Schema& model, const Schema& data,
                        const std::function<bool(size_t)>& is_idle);

// From one for each column, or none.
template <typename T>
std::vector<T> ByRank(std::span<const T> values, std::span<const uint32_t> ranks) {
  std::vector<T> ranked(values.size());
  for (size_t column = 0; column < values.size(); ++column) ranked[ranks[column]] = values[column];
  return ranked;
}

}  // namespace reproboost
