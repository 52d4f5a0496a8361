#pragma once

#include <optional>
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/rules/flat_tree.h"
#include "src/sketch/cuts.h"

namespace reproboost {

// Enough that a table on disk is read seldom, and few enough to stay in a cache.
inline constexpr size_t kTreesAtOnce = 32;

// `translator` leads from the model's category codes to those of the rows that it is to run on.
// The leaves are multiplied by `weight`.
FlatTree Flatten(const Tree& tree, const CategoryTranslator& translator, float weight);

// For BinsAsValues. Empty if the bins cannot tell the tree's sides apart.
std::optional<FlatTree> OnBins(FlatTree tree, const Cuts& cuts);

}  // namespace reproboost
