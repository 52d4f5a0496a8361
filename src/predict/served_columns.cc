#include "src/predict/served_columns.h"

#include <algorithm>
#include <iterator>
#include <optional>

#include "src/predict/flatten.h"
#include "src/predict/unknown_categories.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// One gap makes pandas turn a column's integers into floats, which are stored as texts.
Category AsWholeNumber(const Category& category) {
  const auto* text = std::get_if<std::string>(&category);
  if (text == nullptr) return category;
  const std::string digits = text->substr(0, text->size() - (text->ends_with(".0") ? 2 : 0));
  const std::optional<int64_t> number = ParseNumber<int64_t>(digits);
  return number && std::to_string(*number) == digits ? Category(*number) : category;
}

// The model's list, with each value spelt as the data has it.
Dictionary SpeltAsIn(const Dictionary& data, Dictionary own) {
  if (data.empty() || own.is_text() == data.is_text()) return own;
  std::vector<Category> numbers;
  std::ranges::transform(data.values, std::back_inserter(numbers), AsWholeNumber);
  std::ranges::transform(own.values, own.values.begin(), AsWholeNumber);
  const auto codes = FindCodes(own.values, numbers);
  for (size_t code = 0; code < codes.size(); ++code) {
    if (const auto found = codes[code]) own.values[code] = data.values[*found];
  }
  return own;
}

// Old files have no types, and show it only in their splits.
std::vector<bool> CategoricalColumns(const Model& model) {
  std::vector<bool> is_categorical(model.schema.columns);
  for (size_t column = 0; column < is_categorical.size(); ++column) {
    is_categorical[column] = model.schema.IsCategorical(column);
  }
  for (const Tree& tree : model.trees) {
    for (const auto& [id, codes] : tree.right_categories)
      is_categorical[tree.nodes[id].feature] = true;
  }
  return is_categorical;
}

CategoryTranslator TranslatorFor(const Model& model, const Dataset& dataset,
                                 std::span<const uint32_t> places, const Context& context) {
  const Schema& data = dataset.schema();
  const size_t columns = places.size();
  const std::vector<bool> is_categorical = CategoricalColumns(model);
  if (std::ranges::count(is_categorical, true) == 0 && data.dictionaries.empty()) return {{}, {}};

  const Schema listed = dataset.SchemaAsListed();
  Schema from{.columns = columns, .dictionaries = std::vector<Dictionary>(columns)};
  Schema to = from;
  Schema known = from;  // In the data's order.
  known.types.resize(columns);
  for (size_t column = 0; column < columns; ++column) {
    const size_t place = places[column];
    const Dictionary& own = model.schema.DictionaryOf(column);
    const Dictionary& given = data.DictionaryOf(place);
    if (!is_categorical[column]) {
      if (given.empty()) continue;
      Reject(data.Describe(place), " holds categories in the data, but numbers in the model");
    }
    if (!own.empty() && !data.types.empty() && !data.IsCategorical(place) &&
        dataset.census().column_entries[place] > 0) {
      Reject(data.Describe(place),
             " holds numbers in the data, but categories in the model; make it categorical");
    }
    // As in XGBoost, a model without a list takes the codes as the caller has them.
    from.dictionaries[column] = own.empty() ? listed.DictionaryOf(place) : SpeltAsIn(given, own);
    to.dictionaries[column] = given.empty() ? from.dictionaries[column] : given;
    known.dictionaries[place] = from.dictionaries[column];
    known.types[place] = "c";
  }
  WarnOfUnknownCategories(known, dataset, context);
  return {from, to};
}

}  // namespace

std::vector<uint32_t> PlacesOfColumns(const Schema& model, const Schema& data) {
  std::vector<uint32_t> places;
  if (!model.names.empty() && !data.names.empty() && model.names != data.names) {
    const std::vector<Category> own(model.names.begin(), model.names.end());
    const std::vector<Category> given(data.names.begin(), data.names.end());
    for (const std::optional<CategoryCode> place : FindCodes(own, given)) {
      if (!place) Reject("the data lacks ", model.Describe(places.size()), ", which the model has");
      places.push_back(*place);
    }
    for (size_t column = 0; const auto place : FindCodes(given, own)) {
      if (!place) Reject("the model lacks ", data.Describe(column), ", which the data has");
      ++column;
    }
  }
  if (data.columns != model.columns) {
    Reject("the data has ", data.columns, " columns, but the model has ", model.columns);
  }
  return places.empty() ? data.Ranks(FeatureOrder::kPosition) : places;
}

ServedColumns::ServedColumns(const Model& model, const Dataset& dataset, const Context& context)
    : places_(PlacesOfColumns(model.schema, dataset.schema())),
      translator_(TranslatorFor(model, dataset, places_, context)) {}

FlatTree ServedColumns::Flatten(const Tree& tree) const {
  FlatTree flat = reproboost::Flatten(tree, translator_, tree.weight);
  for (FlatNode& node : flat.nodes) node.column = node.left < 0 ? 0 : places_[node.column];
  return flat;
}

}  // namespace reproboost
