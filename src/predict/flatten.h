#pragma once

#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/rules/flat_tree.h"

namespace reproboost {

// `translator` leads from the model's category codes to those of the rows that it is to run on.
FlatTree Flatten(const Tree& tree, const CategoryTranslator& translator);

}  // namespace reproboost
