#include "src/audit/diff.h"

#include <algorithm>
#include <set>
#include <utility>

#include "src/audit/served_differences.h"
#include "src/model/canonical_node.h"
#include "src/model/digest.h"
#include "src/rules/algorithm.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

const Run& RunAt(const Manifest& manifest, size_t round) {
  return *(std::ranges::upper_bound(manifest.runs, round, {}, &Run::first_round) - 1);
}

ParamMap AllParams(const Run& run, size_t round) {
  ParamMap params = run.ParamsAt(round);
  params["algorithm_version"] = std::to_string(run.algorithm);
  params["obj"] = run.has_custom_objective ? "custom" : "unset";
  if (run.update) {
    params.insert(run.update->params.begin(), run.update->params.end());
    params["xgb_model"] = run.update->model;
  }
  return params;
}

// The findings of compare(run, run, round) at the first round that has any.
template <typename CompareRuns>
Findings FirstFindings(const Manifest& first, const Manifest& second, CompareRuns compare) {
  std::set<size_t> turning_points;
  for (const Manifest* manifest : {&first, &second}) {
    for (const Run& run : manifest->runs) {
      turning_points.insert(run.first_round);
      for (const auto& [round, params] : run.changes) turning_points.insert(round);
    }
  }
  for (const size_t round : turning_points) {
    if (round > 0 && round >= std::min(first.rounds, second.rounds)) break;
    const Run& own = RunAt(first, round);
    const Run& other = RunAt(second, round);
    Findings found = own.is_ours && other.is_ours ? compare(own, other, round) : Findings();
    for (std::string& sentence : found.sentences) {
      if (round > 0) sentence = Concat("from round ", round, ", ", sentence);
    }
    if (!found.empty()) return found;
  }
  return {};
}

void Add(Cause cause, const Findings& found, Diff& diff) {
  if (!found.empty()) diff.causes[cause].Add(found);
}

// Those that are about none of the parameters found so far.
void AddParams(Cause cause, const Findings& found, Diff& diff) {
  for (size_t i = 0; i < found.sentences.size(); ++i) {
    const auto known = diff.causes.find(Cause::kParameters);
    if (known != diff.causes.end() && std::ranges::count(known->second.names, found.names[i]) != 0)
      continue;
    diff.causes[cause].Add(found.sentences[i], found.names[i]);
  }
}

void CompareManifests(const Manifest& first, const Manifest& second, const Sides& sides,
                      Diff& diff) {
  const auto data = [&](const Run& own, const Run& other, size_t /*round*/) {
    Findings found = CompareData(own, other, sides);
    // Another feature_order gives the same table other ranks.
    const auto order = [](const Run& run) { return ParamMap(run.params)["feature_order"]; };
    const bool is_reranked = order(own) != order(other) && own.data.rows == other.data.rows;
    return is_reranked && found.names.empty() ? Findings() : found;
  };
  const auto params = [&](const Run& own, const Run& other, size_t round) {
    Findings found = CompareParams(AllParams(own, round), AllParams(other, round), sides);
    const auto [older, newer] = std::minmax(own.algorithm, other.algorithm);
    for (const Algorithm& algorithm : kAlgorithms) {
      if (algorithm.version <= older || algorithm.version > newer) continue;
      found.Add(Concat("algorithm version ", algorithm.version, " ", algorithm.news));
    }
    return found;
  };
  const auto cuts = [](const Run& own, const Run& other, size_t /*round*/) {
    const bool are_aligned =
        own.cuts.size() == other.cuts.size() &&
        (own.data.names == other.data.names || own.data.names.empty() || other.data.names.empty());
    return are_aligned ? CompareCuts(own, other) : Findings();
  };
  Add(Cause::kData, FirstFindings(first, second, data), diff);
  Add(Cause::kParameters, FirstFindings(first, second, params), diff);
  Add(Cause::kCuts, FirstFindings(first, second, cuts), diff);
}

void CompareDigested(const Model& first, const Model& second, const Sides& sides, Diff& diff) {
  if (first.objective != second.objective) {
    AddParams(Cause::kParameters,
              {{"objective is " + sides.Versus(first.objective, second.objective)}, {"objective"}},
              diff);
  }
  if (!HaveSameBits(first.base_score, second.base_score)) {
    diff.causes[Cause::kIntercept].Add(
        "it is " + sides.Versus(FloatsText(first.base_score), FloatsText(second.base_score)));
  }
  if (const auto& node = diff.trees.first) {
    diff.causes[Cause::kTrees].Add(
        Concat("tree ", node->tree, ", node ", node->node, " is ",
               sides.Versus("[" + node->first + "]", "[" + node->second + "]")));
  }
  if (first.trees.size() == second.trees.size()) return;
  if (first.rounds() == second.rounds()) {
    return diff.causes[Cause::kTrees].Add("the number of trees is " +
                                          sides.Versus(first.trees.size(), second.trees.size()));
  }
  const std::string rounds =
      "the number of rounds is " + sides.Versus(first.rounds(), second.rounds());
  // Else it may follow from the other trees, through early stopping.
  diff.trees.first ? diff.causes[Cause::kTrees].Add(rounds)
                   : diff.causes[Cause::kParameters].Add(
                         rounds + ", and those that both have are equal", "num_boost_round");
}

}  // namespace

std::string_view NameOf(Cause cause) {
  constexpr std::array kNames = {"data",  "parameters", "cuts",    "intercept",
                                 "trees", "statistics", "columns", "attributes"};
  return kNames.at(static_cast<size_t>(cause));
}

Diff CompareTrained(const Model& first, const Model& second, const Sides& sides) {
  const std::optional<Manifest> own = ManifestOf(first);
  const std::optional<Manifest> other = ManifestOf(second);
  Diff diff{.digests = {Digest(first), Digest(second)},
            .has_manifests = own && other,
            .trees = CompareTrees(first, second)};
  if (own && other) CompareManifests(*own, *other, sides, diff);
  CompareDigested(first, second, sides, diff);
  AddParams(Cause::kParameters, CompareObjectiveSettings(first, second, sides), diff);
  const Findings rounds = CompareRounds(first, second, sides);
  AddParams(Cause::kTrees, rounds, diff);
  const bool has_equal_trees = diff.digests[0] == diff.digests[1];
  if (has_equal_trees) Add(Cause::kStatistics, CompareStatistics(first, second, sides), diff);
  diff.differs = !has_equal_trees || !rounds.empty() || diff.causes.contains(Cause::kStatistics);
  return diff;
}

Diff Compare(const Model& first, const Model& second, const Sides& sides) {
  Diff diff = CompareTrained(first, second, sides);
  Add(Cause::kColumns, CompareColumns(first, second, sides), diff);
  Add(Cause::kAttributes, CompareAttributes(first, second, sides), diff);
  diff.differs |= diff.causes.contains(Cause::kColumns) || diff.causes.contains(Cause::kAttributes);
  Add(Cause::kColumns, CompareListings(first, second, sides), diff);
  Add(Cause::kAttributes, CompareBestScores(first, second, sides), diff);
  return diff;
}

}  // namespace reproboost
