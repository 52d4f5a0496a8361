#include "src/data/join.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "src/data/parts.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

struct Outline {
  size_t rows;
  size_t columns;
  RowFields fields;
};

// Its kind, and then its values.
std::vector<std::string> TextsOf(const Dictionary& dictionary) {
  std::vector<std::string> texts = {
      dictionary.is_text() ? "text" : std::to_string(static_cast<int>(dictionary.integer_type))};
  for (const Category& category : dictionary.values) {
    const auto* text = std::get_if<std::string>(&category);
    texts.push_back(text != nullptr ? *text : std::to_string(std::get<int64_t>(category)));
  }
  return texts;
}

Dictionary DictionaryOf(std::span<const std::string> texts) {
  const std::optional<int> integer_type = ParseNumber<int>(texts.front());
  if (!integer_type) return {{texts.begin() + 1, texts.end()}};
  Dictionary dictionary{{}, static_cast<ElementType>(*integer_type)};
  for (const std::string& text : texts.subspan(1)) {
    dictionary.values.emplace_back(ParseNumber<int64_t>(text).value_or(0));
  }
  return dictionary;
}

std::vector<Schema> GatherSchemas(const Schema& own, std::span<const Outline> outlines,
                                  size_t first, Workers& workers) {
  auto names = workers.GatherTexts(own.names);
  auto types = workers.GatherTexts(own.types);
  std::vector<Schema> schemas(workers.count());
  for (size_t worker = 0; worker < schemas.size(); ++worker) {
    schemas[worker] = {outlines[worker].columns, std::move(names[worker]),
                       std::move(types[worker])};
  }
  for (size_t column = 0; column < schemas[first].columns; ++column) {
    if (!schemas[first].IsCategorical(column)) continue;
    const auto lists = workers.GatherTexts(TextsOf(own.DictionaryOf(column)));
    for (size_t worker = 0; worker < schemas.size(); ++worker) {
      if (lists[worker].size() == 1) continue;
      schemas[worker].dictionaries.resize(schemas[worker].columns);
      schemas[worker].dictionaries[column] = DictionaryOf(lists[worker]);
    }
  }
  return schemas;
}

}  // namespace

Dataset Join(const Dataset& share, const std::shared_ptr<Workers>& workers) {
  const Outline own{share.rows(), share.columns(), share.fields()};
  std::vector<Outline> outlines;
  for (const auto& one : workers->Gather(std::span(&own, 1))) outlines.push_back(one.front());
  const auto has_rows = [](const Outline& outline) { return outline.rows > 0; };
  const size_t first = std::ranges::find_if(outlines, has_rows) - outlines.begin();
  if (first == outlines.size()) Reject("the data has no rows on any worker");

  const std::vector<Schema> schemas = GatherSchemas(share.schema(), outlines, first, *workers);
  std::vector<uint32_t> weight_bits;
  for (const float weight : share.feature_weights())
    weight_bits.push_back(BitCast<uint32_t>(weight));
  const auto weights = workers->Gather<uint32_t>(weight_bits);
  Schema whole = schemas[first];
  for (size_t worker = first + 1; worker < outlines.size(); ++worker) {
    if (!has_rows(outlines[worker])) continue;
    const PartNames names{Concat("the data of worker ", worker), Concat("that of worker ", first)};
    RequireSameFields(outlines[first].fields, outlines[worker].fields, names);
    Absorb(whole, schemas[worker], names);
    if (weights[worker] != weights[first]) {
      Reject(names.own, " differs from ", names.first, " in its feature_weights");
    }
  }
  std::vector<float> feature_weights;
  for (const uint32_t bits : weights[first]) feature_weights.push_back(BitCast<float>(bits));
  return {share, std::move(whole), outlines[first].fields, std::move(feature_weights), workers};
}

}  // namespace reproboost
