#include "src/data/parts.h"

#include "src/runtime/error.h"

namespace reproboost {
namespace {

template <typename Value>
void RequireSame(const std::string& what, const Value& first, const Value& own,
                 const PartNames& names) {
  if (own == first) return;
  Reject(names.own, " differs from ", names.first, " in ", what, ": ", own, ", not ", first);
}

void AbsorbType(Schema& whole, const Schema& part, size_t column, const PartNames& names) {
  if (whole.IsCategorical(column) || part.IsCategorical(column)) {
    RequireSame("the type of " + whole.Describe(column), whole.types[column], part.types[column],
                names);
  }
  // As when frames are concatenated, of which only some have gaps in a column of integers.
  if (whole.types[column] != part.types[column]) whole.types[column] = "float";
}

void AbsorbCategories(Schema& whole, const Schema& part, size_t column, const PartNames& names) {
  const Dictionary& own = part.DictionaryOf(column);
  if (own.empty()) return;
  whole.dictionaries.resize(whole.columns);
  Dictionary& all = whole.dictionaries[column];
  if (!all.empty() && all.is_text() != own.is_text()) {
    Reject(names.own, " has ", own.is_text() ? "text" : "integer", " categories in ",
           whole.Describe(column), ", unlike those before it");
  }
  all.Add(own);
  CheckCategoryCount(whole.Describe(column), all.values.size());
}

}  // namespace

void RequireSameFields(const RowFields& first, const RowFields& own, const PartNames& names) {
  RequireSame("its number of label columns", first.labels, own.labels, names);
  RequireSame("its number of weight columns", first.weights, own.weights, names);
  RequireSame("its number of base_margin columns", first.base_margins, own.base_margins, names);
  RequireSame("its number of row_id columns", first.ids, own.ids, names);
  RequireSame("its number of qid or group columns", first.queries, own.queries, names);
  RequireSame("its number of label bounds", first.bounds, own.bounds, names);
}

void Absorb(Schema& whole, const Schema& part, const PartNames& names) {
  RequireSame("its number of columns", whole.columns, part.columns, names);
  RequireSame("its number of feature names", whole.names.size(), part.names.size(), names);
  RequireSame("its number of feature types", whole.types.size(), part.types.size(), names);
  for (size_t column = 0; column < whole.names.size(); ++column) {
    if (whole.names[column] == part.names[column]) continue;
    Reject(names.own, " differs from ", names.first, " in the name of column ", column, ": '",
           part.names[column], "', not '", whole.names[column], "'");
  }
  for (size_t column = 0; column < whole.types.size(); ++column) {
    AbsorbType(whole, part, column, names);
    AbsorbCategories(whole, part, column, names);
  }
}

}  // namespace reproboost
