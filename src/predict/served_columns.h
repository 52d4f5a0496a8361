// How a table that is to be predicted fits a model. That asks for less than training does: columns
// may be in any order if both have names, and a bare matrix holds the model's own category codes.
#pragma once

#include "src/data/dataset.h"
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/rules/flat_tree.h"

namespace reproboost {

// For each of the model's columns, its place in the data. Throws unless they are the same ones.
std::vector<uint32_t> PlacesOfColumns(const Schema& model, const Schema& data);

class ServedColumns {
 public:
  // Throws if the model cannot be run on the dataset, and warns of unknown categories.
  ServedColumns(const Model& model, const Dataset& dataset, const Context& context);

  // On the dataset's columns and codes, with its weight in its leaves.
  FlatTree Flatten(const Tree& tree) const;

 private:
  std::vector<uint32_t> places_;
  CategoryTranslator translator_;
};

}  // namespace reproboost
