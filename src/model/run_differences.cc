#include "src/model/run_differences.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

bool HaveEquallyMany(size_t first, size_t second, const Sides& sides, Findings& found) {
  if (first == second) return true;
  found.Add(Concat("there are ", first, " columns in ", sides.first, ", but ", second, " in ",
                   sides.second));
  return false;
}

using Places = std::vector<std::optional<size_t>>;

// For each column of the first, its place in the second, if it is there.
Places MatchNames(const std::vector<std::string>& first, const std::vector<std::string>& second,
                  const Sides& sides, Findings& found) {
  Places places(first.size());
  std::map<std::string_view, size_t> unmatched;
  for (size_t i = 0; i < second.size(); ++i) unmatched[second[i]] = i;
  for (size_t column = 0; column < places.size(); ++column) {
    if (const auto place = unmatched.extract(first[column])) places[column] = place.mapped();
    if (!places[column]) found.AddColumn(first, column, "is only in " + sides.first);
  }
  for (const auto& [name, column] : unmatched) {
    found.AddColumn(second, column, "is only in " + sides.second);
  }
  if (found.empty() && first != second) found.Add("the columns are in another order");
  return places;
}

// These two add to `found` how the columns fail to match.
ChangedColumns CompareListed(const Fingerprints& first, const Fingerprints& second,
                             const Sides& sides, Findings& found) {
  Places places;
  if (!first.names.empty() && !second.names.empty()) {
    places = MatchNames(first.names, second.names, sides, found);
  } else if (HaveEquallyMany(first.columns.size(), second.columns.size(), sides, found)) {
    for (size_t column = 0; column < first.columns.size(); ++column) places.emplace_back(column);
  }
  ChangedColumns changed;
  for (size_t column = 0; column < places.size(); ++column) {
    const std::optional<size_t> place = places[column];
    if (place && first.columns[column] != second.columns[*place]) changed.ranks.push_back(column);
  }
  return changed;
}

ChangedColumns CompareSummarized(const Run& first, const Run& second, const Sides& sides,
                                 Findings& found) {
  const ColumnSummary own = first.Summary();
  const ColumnSummary other = second.Summary();
  if (!first.data.names.empty() && !second.data.names.empty()) {
    MatchNames(first.data.names, second.data.names, sides, found);
  } else if (HaveEquallyMany(own.count, other.count, sides, found) && own.names && other.names &&
             own.names != other.names) {
    found.Add("the columns have other names, or are in another order");
  }
  // Values can be compared only at equal ranks.
  return found.empty() ? FindChangedColumns(own, other) : ChangedColumns();
}

void CompareField(const std::string& name, std::span<const uint64_t> first,
                  std::span<const uint64_t> second, const Sides& sides, Findings& found) {
  if (std::ranges::equal(first, second)) return;
  found.names.push_back(name);
  found.Add(first.size() == second.size()
                ? Concat("the ", name, " has other values")
                : Concat("there are ", first.size(), " ", name, " column(s) in ", sides.first,
                         ", but ", second.size(), " in ", sides.second));
}

std::span<const uint64_t> AsList(const std::optional<uint64_t>& fingerprint) {
  return fingerprint ? std::span(&*fingerprint, 1) : std::span<const uint64_t>();
}

std::span<const uint64_t> ExtraOf(const Fingerprints& data, const std::string& name) {
  const auto found = data.extras.find(name);
  return found == data.extras.end() ? std::span<const uint64_t>() : std::span(&found->second, 1);
}

void CompareExtra(const std::string& name, std::span<const uint64_t> first,
                  std::span<const uint64_t> second, const Sides& sides, Findings& found) {
  if (std::ranges::equal(first, second)) return;
  found.names.push_back(name);
  found.Add(first.size() == second.size()
                ? Concat(name, " has other values")
                : Concat(name, " is only in ", first.empty() ? sides.second : sides.first));
}

// These sums take in all that the rows hold, so they tell something only if the rest agrees.
void CompareQueries(const Fingerprints& first, const Fingerprints& second, const Sides& sides,
                    Findings& found) {
  const auto own = ExtraOf(first, kQueriesField);
  const auto other = ExtraOf(second, kQueriesField);
  const auto own_order = ExtraOf(first, kQueryOrderField);
  const auto other_order = ExtraOf(second, kQueryOrderField);
  if (own.empty() != other.empty()) {
    found.Add("there is a qid or group only in " + (own.empty() ? sides.second : sides.first));
  } else if (found.empty() && !std::ranges::equal(own, other)) {
    found.Add("the rows are grouped into other queries");
  } else if (found.empty() && !own_order.empty() && !other_order.empty() &&
             own_order[0] != other_order[0]) {
    found.Add("the rows of a query are in another order, which lambdarank_unbiased reads as data");
  } else {
    return;
  }
  found.names.emplace_back("qid");
}

}  // namespace

void Findings::Add(std::string sentence, std::string name) {
  Add(std::move(sentence));
  names.push_back(std::move(name));
}

void Findings::Add(const Findings& more) {
  sentences.insert(sentences.end(), more.sentences.begin(), more.sentences.end());
  names.insert(names.end(), more.names.begin(), more.names.end());
}

void Findings::AddColumn(std::span<const std::string> columns, size_t column,
                         const std::string& what) {
  Add(Concat(DescribeColumn(columns, column), " ", what),
      columns.empty() ? std::to_string(column) : columns[column]);
}

std::string Findings::Summary() const {
  constexpr size_t kShown = 8;
  std::string text;
  for (size_t i = 0; i < std::min(sentences.size(), kShown); ++i) {
    text += (i == 0 ? "" : "; ") + sentences[i];
  }
  return sentences.size() <= kShown ? text
                                    : Concat(text, "; and ", sentences.size() - kShown, " more");
}

Findings CompareData(const Run& first_run, const Run& second_run, const Sides& sides) {
  const Fingerprints& first = first_run.data;
  const Fingerprints& second = second_run.data;
  Findings found;
  const ChangedColumns changed = first_run.summary || second_run.summary
                                     ? CompareSummarized(first_run, second_run, sides, found)
                                     : CompareListed(first, second, sides, found);
  if (first.rows != second.rows) {
    // Every sum then differs, which tells nothing.
    found.Add(Concat("there are ", first.rows, " rows in ", sides.first, ", but ", second.rows,
                     " in ", sides.second));
    return found;
  }
  for (const size_t column : changed.ranks) {
    found.AddColumn(first.names.empty() ? second.names : first.names, column, "has other values");
  }
  if (changed.has_more) {
    found.Add("more columns have other values than the manifest of so wide a table can name");
  }
  CompareField("label", first.labels, second.labels, sides, found);
  CompareField("weight", {&first.weight, 1}, {&second.weight, 1}, sides, found);
  CompareField("base_margin", first.base_margins, second.base_margins, sides, found);
  CompareField("row_id", AsList(first.row_id), AsList(second.row_id), sides, found);
  for (const char* name : {"label_lower_bound", "label_upper_bound", "feature_weights"}) {
    CompareExtra(name, ExtraOf(first, name), ExtraOf(second, name), sides, found);
  }
  if (found.empty() && first.table != second.table) {
    found.Add(
        "each column has the same values, but they are in other rows; was one column, or "
        "the label, sorted or shuffled without the rest?");
  }
  CompareQueries(first, second, sides, found);
  return found;
}

Findings CompareParams(const ParamMap& first, const ParamMap& second, const Sides& sides) {
  const auto text_in = [](const ParamMap& params, const std::string& name) {
    return params.contains(name) ? params.at(name) : "unset";
  };
  ParamMap either = first;
  either.insert(second.begin(), second.end());
  Findings found;
  for (const auto& [name, text] : either) {
    if (text_in(first, name) == text_in(second, name)) continue;
    found.Add(Concat(name, " is ", sides.Versus(text_in(first, name), text_in(second, name))),
              name);
  }
  return found;
}

Findings CompareCuts(const Run& first, const Run& second) {
  Findings found;
  if ((first.summary || second.summary) && first.Summary().cuts != second.Summary().cuts) {
    found.Add("some column has other cuts");
  }
  for (size_t column = 0; column < std::min(first.cuts.size(), second.cuts.size()); ++column) {
    if (first.cuts[column] == second.cuts[column]) continue;
    found.AddColumn(first.data.names, column, "has other cuts");
  }
  return found;
}

}  // namespace reproboost
