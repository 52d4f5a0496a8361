#include "src/audit/diff.h"

#include <set>
#include <utility>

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

std::pair<Cause, Findings> CompareManifests(const Manifest& first, const Manifest& second,
                                            const Sides& sides) {
  Findings found = FirstFindings(first, second, [&](const Run& own, const Run& other, size_t) {
    Findings data = CompareData(own, other, sides);
    // Another feature_order gives the same table other ranks.
    const auto order = [](const Run& run) { return ParamMap(run.params)["feature_order"]; };
    const bool is_reranked = order(own) != order(other) && own.data.rows == other.data.rows;
    return is_reranked && data.names.empty() ? Findings() : data;
  });
  if (!found.empty()) return {Cause::kData, found};
  found = FirstFindings(first, second, [&](const Run& own, const Run& other, size_t round) {
    Findings params = CompareParams(AllParams(own, round), AllParams(other, round), sides);
    const auto [older, newer] = std::minmax(own.algorithm, other.algorithm);
    for (const Algorithm& algorithm : kAlgorithms) {
      if (algorithm.version <= older || algorithm.version > newer) continue;
      params.Add(Concat("algorithm version ", algorithm.version, " ", algorithm.news));
    }
    return params;
  });
  if (!found.empty()) return {Cause::kParameters, found};
  found = FirstFindings(first, second, [](const Run& own, const Run& other, size_t /*round*/) {
    return CompareCuts(own, other);
  });
  return {Cause::kCuts, found};
}

std::pair<Cause, Findings> CompareContents(const Model& first, const Model& second,
                                           const TreeDifferences& trees, const Sides& sides) {
  const auto versus = [&](const std::string& what, const auto& own, const auto& other) {
    return Concat(what, own, " in ", sides.first, ", but ", other, " in ", sides.second);
  };
  if (first.objective != second.objective) {
    return {Cause::kParameters,
            {{versus("objective is ", first.objective, second.objective)}, {"objective"}}};
  }
  if (!HaveSameBits(first.base_score, second.base_score)) {
    const std::string own = FloatsText(first.base_score);
    return {Cause::kIntercept, {{versus("it is ", own, FloatsText(second.base_score))}, {}}};
  }
  if (const auto& node = trees.first) {
    const std::string where = Concat("tree ", node->tree, ", node ", node->node, " is [");
    return {Cause::kTrees, {{versus(where, node->first + "]", "[" + node->second + "]")}, {}}};
  }
  if (first.rounds() != second.rounds() && first.trees.size() != second.trees.size()) {
    return {Cause::kParameters,
            {{versus("the number of rounds is ", first.rounds(), second.rounds()) +
              ", and those that both have are equal"},
             {"num_boost_round"}}};
  }
  if (first.trees.size() == second.trees.size()) return {};
  return {Cause::kTrees,
          {{versus("the number of trees is ", first.trees.size(), second.trees.size())}, {}}};
}

}  // namespace

std::string_view NameOf(Cause cause) {
  constexpr std::array kNames = {"", "data", "parameters", "cuts", "intercept", "trees"};
  return kNames.at(static_cast<size_t>(cause));
}

Diff Compare(const Model& first, const Model& second, const Sides& sides) {
  const std::optional<Manifest> own = ManifestOf(first);
  const std::optional<Manifest> other = ManifestOf(second);
  Diff diff{{Digest(first), Digest(second)}, own && other, {}, {}, CompareTrees(first, second)};
  if (own && other) std::tie(diff.cause, diff.findings) = CompareManifests(*own, *other, sides);
  if (diff.findings.empty()) {
    std::tie(diff.cause, diff.findings) = CompareContents(first, second, diff.trees, sides);
  }
  return diff;
}

}  // namespace reproboost
