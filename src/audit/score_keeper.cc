#include "src/audit/score_keeper.h"

#include "src/runtime/error.h"

namespace reproboost {

std::vector<Metric> MetricsToWatch(const Manifest& manifest, const std::string& named,
                                   const Objective& objective) {
  ParamMap texts = manifest.runs.back().params;
  if (!named.empty()) texts["eval_metric"] = named;
  if (const auto& record = manifest.stopping) {
    if (!named.empty() && named != record->metric) {
      Reject("eval_metric is ", named, ", but early stopping watched ", record->metric);
    }
    if (!record->metric_params.empty()) texts = record->metric_params;
  }
  Settings settings({texts.begin(), texts.end()});
  return ParseMetrics(settings, objective);
}

ScoreKeeper::ScoreKeeper(Trainer& trainer, const Manifest& manifest, const VerifyInputs& inputs,
                         const Dataset* evaluation, Verification& result)
    : inputs_(inputs), takes_margins_(manifest.runs.back().has_custom_objective) {
  const std::optional<StoppingRecord>& record = manifest.stopping;
  const bool was_custom = record && record->metric_params.empty();
  if (record && !was_custom && inputs.custom_metric) {
    Reject("there is a custom metric, but early stopping watched ", record->metric);
  }
  const ScoreCurve empty{trainer.params().metrics.back().name, trainer.model().rounds()};
  // The objective's own metric says nothing of a custom one, and may not fit its labels.
  const bool is_meant = !takes_margins_ || (record && !was_custom) || !inputs.eval_metric.empty();
  if (inputs.wants_training_curve && is_meant) {
    training_.emplace(trainer, trainer.dataset());
    training_scores_ = &result.training_curve.emplace(empty).scores;
  }
  if (evaluation == nullptr || (was_custom && !inputs.custom_metric)) return;
  evaluation_.emplace(trainer, *evaluation);
  ScoreCurve& curve = result.evaluation_curve.emplace(empty);
  evaluation_scores_ = &curve.scores;
  if (record) {
    curve.metric = record->metric;
  } else if (inputs.custom_metric) {
    curve.metric = "custom metric";
  }
}

void ScoreKeeper::AddRound() {
  if (training_) training_scores_->push_back(training_->Scores().back());
  if (!evaluation_) return;
  if (!inputs_.custom_metric) return evaluation_scores_->push_back(evaluation_->Scores().back());
  evaluation_scores_->push_back(inputs_.custom_metric(takes_margins_ ? evaluation_->ReadMargins()
                                                                     : evaluation_->Predictions()));
}

}  // namespace reproboost
