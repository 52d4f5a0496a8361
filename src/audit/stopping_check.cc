#include "src/audit/stopping_check.h"

#include <algorithm>
#include <cmath>

#include "src/boost/early_stopping.h"
#include "src/boost/python_text.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

constexpr std::string_view kBestRound = kEarlyStoppingAttributes[0];
constexpr std::string_view kBestScore = kEarlyStoppingAttributes[1];

template <typename... Parts>
StoppingCheck Wrong(std::string_view name, const Parts&... parts) {
  return {.wrong = {{Concat(name, parts...)}, {std::string(name)}}};
}

struct Repeat {
  size_t best;
  size_t longest_wait = 0;  // From a best round to a later one that was trained.
};

Repeat RepeatOn(const ScoreCurve& curve, size_t first_round, bool is_maximized) {
  Repeat repeat{first_round};
  const auto score_at = [&](size_t round) { return curve.scores.at(round - curve.first_round); };
  for (size_t round = first_round + 1; round < curve.first_round + curve.scores.size(); ++round) {
    repeat.longest_wait = std::max(repeat.longest_wait, round - repeat.best);
    if (Beats(score_at(round), score_at(repeat.best), is_maximized)) repeat.best = round;
  }
  return repeat;
}

// XGBoost's callback may have rounded the one that it stored.
bool IsNear(double score, std::string_view text) {
  const std::optional<double> stored = ParseNumber<double>(text);
  return PythonDecimal(score) == text ||
         (stored && std::abs(score - *stored) <= 1e-6 * std::abs(score));
}

StoppingCheck CheckRecorded(const Model& model, const StoppingRecord& record,
                            const std::optional<ScoreCurve>& curve) {
  const std::string_view round = model.Attribute(kBestRound);
  const std::string_view score = model.Attribute(kBestScore);
  // A slice loses both, which changes nothing if the best round is the last.
  const bool is_idle = round.empty() && record.best_round + 1 == model.rounds();
  if (!is_idle && round != Concat(record.best_round)) {
    return Wrong(kBestRound, " is ",
                 round.empty() ? "absent, as it is from any slice of a model" : round,
                 ", but the manifest records that early stopping found ", record.best_round);
  }
  if (!score.empty() && score != record.best_score) {
    return Wrong(kBestScore, " is ", score, ", but the manifest records ", record.best_score);
  }
  if (!curve || curve->first_round > record.first_round) {
    return {.unchecked = Concat("early stopping was not repeated, which needs its evaluation set",
                                record.metric_params.empty() ? " and its custom metric" : "", "; ",
                                kBestRound, " ", record.best_round, " agrees with the manifest")};
  }
  const Repeat repeat = RepeatOn(*curve, record.first_round, record.is_maximized);
  if (repeat.best != record.best_round) {
    return Wrong(kBestRound, " is ", record.best_round, ", but early stopping finds ", repeat.best);
  }
  if (const double best = curve->scores[repeat.best - curve->first_round];
      !IsNear(best, record.best_score)) {
    return Wrong(kBestScore, " is ", record.best_score, ", but that round scores ",
                 PythonDecimal(best));
  }
  if (repeat.longest_wait > record.patience) {
    return Wrong("early_stopping_rounds", " is ", record.patience, ", but training went on for ",
                 repeat.longest_wait, " rounds after a best one");
  }
  return {};
}

// From a callback, or from a release that kept no record. The set and the metric are then the right
// ones only if they give the stored score.
StoppingCheck CheckUnrecorded(const Model& model, const std::optional<ScoreCurve>& curve,
                              bool is_custom_metric) {
  const std::string_view text = model.Attribute(kBestRound);
  if (text.empty()) {
    if (model.Attribute(kBestScore).empty()) return {};
    return {.unchecked = Concat("why the model has a ", kBestScore, " but no ", kBestRound,
                                ", so that estimators predict from all its rounds")};
  }
  const std::optional<size_t> round = ParseNumber<size_t>(text);
  if (!round || *round >= model.rounds()) {
    return Wrong(kBestRound, " is ", text, ", but the model has ", model.rounds(), " rounds");
  }
  const std::string lead = Concat(kBestRound, " ", *round, ", up to which estimators predict");
  if (!curve) {
    return {.unchecked =
                lead + ": the manifest does not record it, so that needs the evaluation set"};
  }
  const auto is_stored = [&](double score) { return IsNear(score, model.Attribute(kBestScore)); };
  if (*round < curve->first_round || !is_stored(curve->scores[*round - curve->first_round])) {
    const auto found = std::ranges::find_if(curve->scores, is_stored);
    if (found != curve->scores.end()) {
      return Wrong(kBestRound, " is ", *round, ", but ", kBestScore, " is that of round ",
                   curve->first_round + (found - curve->scores.begin()));
    }
    return {.unchecked =
                Concat(lead, ": no round has the stored ", kBestScore, " as its ", curve->metric,
                       " on this set; pass the set and the metric that were watched")};
  }
  const size_t best =
      RepeatOn(*curve, curve->first_round, IsMaximizedByName(curve->metric, is_custom_metric)).best;
  if (best == *round) return {};
  return {.unchecked = Concat(lead, ": by ", curve->metric, " the best round is ", best,
                              ", and the manifest does not record another rule")};
}

}  // namespace

StoppingCheck CheckStopping(const Model& model, const Manifest& manifest,
                            const std::optional<ScoreCurve>& curve, bool is_custom_metric) {
  return manifest.stopping ? CheckRecorded(model, *manifest.stopping, curve)
                           : CheckUnrecorded(model, curve, is_custom_metric);
}

}  // namespace reproboost
