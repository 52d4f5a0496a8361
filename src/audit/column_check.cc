#include "src/audit/column_check.h"

#include <algorithm>
#include <optional>

#include "src/audit/served_differences.h"
#include "src/boost/inherited_params.h"
#include "src/predict/served_columns.h"
#include "src/predict/unknown_categories.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

Findings CheckNames(const Model& model, const Manifest& manifest, const Schema& data) {
  const Run& last = *manifest.LastOfOurs();
  // The file's own word for it would let its names be moved among the columns.
  const FeatureOrder order = RecordedParams(last).feature_order;
  if (order != model.feature_order && !manifest.has_lost_runs) {
    return {{Concat("feature_order is ", NameOf(model.feature_order), ", but the training had ",
                    NameOf(order))},
            {"feature_order"}};
  }
  const Schema& schema = model.schema;
  const std::optional<uint64_t> recorded = last.Summary().names;
  if (schema.names.empty())
    return recorded ? Findings{{"its columns have lost their names"}, {}} : Findings();
  const auto names = ByRank<std::string>(schema.names, schema.Ranks(order));
  // A model from a bare matrix may have been given names since.
  if (recorded ? recorded == HashOfNames(names) : data.names.empty() || data.names == names)
    return {};
  Findings found{{"its columns have been renamed"}, {}};
  const std::vector<std::string>& before = recorded ? last.data.names : data.names;
  for (size_t rank = 0; rank < before.size(); ++rank) {
    if (before[rank] == names[rank]) continue;
    found.Add(Concat("column '", before[rank], "' is now '", names[rank], "'"), before[rank]);
  }
  return found;
}

Findings CheckCategories(const Schema& model, const Dataset& dataset, const Context& context,
                         std::vector<std::string>& unchecked) {
  const Schema& data = dataset.schema();
  const std::vector<uint32_t> places = PlacesOfColumns(model, data);
  std::vector<size_t> entries = dataset.census().column_entries;
  dataset.workers().SumEach(std::span(entries));
  Findings found;
  Schema known{.columns = data.columns, .dictionaries = std::vector<Dictionary>(data.columns)};
  for (size_t column = 0; column < places.size(); ++column) {
    const size_t place = places[column];
    if (entries[place] > 0 && model.IsCategorical(column) != data.IsCategorical(place)) {
      found.AddColumn(
          model.names, column,
          Concat("is categorical only in the ", data.IsCategorical(place) ? "data" : "model"));
    }
    const Dictionary& own = model.DictionaryOf(column);
    const Dictionary& given = data.DictionaryOf(place);
    if (given.empty()) continue;
    known.dictionaries[place] = own;
    if (!own.empty() && own.integer_type != given.integer_type) {
      unchecked.push_back(Concat("the integer type of the categories of ", data.Describe(place),
                                 ": the data has another, which a Booster would refuse"));
    }
  }
  // Each worker must come to the same verdict.
  std::vector<std::string> lacking;
  for (const auto& own : FindUnknownCategories(known, dataset, WeightlessRows::kHide, context)) {
    lacking.push_back(Concat(data.Describe(own.column), " has the category ", Describe(own.first),
                             ", which the model does not list"));
  }
  for (const std::vector<std::string>& of_worker : dataset.workers().GatherTexts(lacking)) {
    for (const std::string& sentence : of_worker) {
      if (std::ranges::count(found.sentences, sentence) == 0) found.Add(sentence);
    }
  }
  return found;
}

}  // namespace

Findings CheckColumns(const Model& model, const Manifest& manifest,
                      std::span<const Dataset* const> datasets, const Context& context,
                      std::vector<std::string>& unchecked) {
  Findings found = FaultsInColumns(model, "the model");
  bool has_seen_names = false;
  for (const Dataset* dataset : datasets) {
    has_seen_names |= !dataset->schema().names.empty();
    if (found.empty()) found = CheckNames(model, manifest, dataset->schema());
    if (found.empty()) found = CheckCategories(model.schema, *dataset, context, unchecked);
  }
  if (!has_seen_names && !model.schema.names.empty()) {
    unchecked.emplace_back(
        "which column of the data each name stands for, as the data has no names");
  }
  return found;
}

}  // namespace reproboost
