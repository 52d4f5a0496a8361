#include "src/boost/early_stopping.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "src/boost/python_text.h"
#include "src/boost/stopping_setting.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

constexpr std::string_view kBestRoundAttribute = kEarlyStoppingAttributes[0];
constexpr std::string_view kBestScoreAttribute = kEarlyStoppingAttributes[1];
// The setting's hash, a space, and the best score in hex, which reads back without rounding.
constexpr std::string_view kStoppingStateAttribute = kEarlyStoppingAttributes[2];

// XGBoost's: a metric whose name starts with one of these is better when larger, but for mape.
constexpr auto kMaximizedMetrics = std::to_array<std::string_view>({"auc", "pre", "map", "ndcg"});

[[noreturn]] void RejectAttribute(std::string_view name, std::string_view text) {
  Fail(ErrorKind::kInvalidModel, "the model's attribute ", name, " is damaged: '", text,
       "'; remove it to start early stopping afresh");
}

}  // namespace

bool IsMaximizedByName(const std::string& metric, bool is_custom) {
  // XGBoost would stop at the worst of these.
  if (!is_custom && (metric.starts_with("ams@") || metric == "interval-regression-accuracy"))
    return true;
  return metric != "mape" && std::ranges::any_of(kMaximizedMetrics, [&](std::string_view start) {
           return metric.starts_with(start);
         });
}

EarlyStopping::EarlyStopping(Trainer& trainer, Evaluator& evaluator, StoppingGoal goal,
                             const std::optional<std::string>& custom_metric)
    : trainer_(trainer),
      evaluator_(evaluator),
      goal_(goal),
      has_custom_metric_(custom_metric.has_value()),
      recorded_rounds_(trainer.model().rounds()) {
  if (!custom_metric && trainer.params().metrics.empty()) {
    Reject("early_stopping_rounds needs an eval_metric or a custom_metric");
  }
  if (recorded_rounds_ != trainer.run().first_round) {
    Reject("early stopping must start before the trainer's first round");
  }
  const std::string& metric = custom_metric ? *custom_metric : trainer.params().metrics.back().name;
  const auto settings = StoppingSettings(trainer, evaluator, has_custom_metric_);
  setting_ = settings.front();
  for (const std::string& setting : settings) {
    best_ = StoredBest(HashOf(setting, metric));
    if (!best_) continue;
    setting_ = setting;
    break;
  }
  // Of a state that was stored without a record, nothing is known before its best round.
  record_.first_round = best_ ? best_->round : recorded_rounds_;
  if (const auto& earlier = trainer.manifest().stopping; best_ && earlier) {
    record_.first_round = std::min(earlier->first_round, best_->round);
    record_.patience = earlier->patience;
  }
  record_.evaluation = evaluator.TableFingerprint();
  if (custom_metric) return;
  const ParamTexts texts = trainer.params().metrics.back().Texts();
  record_.metric_params = {texts.begin(), texts.end()};
}

void EarlyStopping::Record(size_t patience, const std::optional<MetricScore>& custom) {
  if (custom.has_value() != has_custom_metric_) {
    Reject("early stopping started ", has_custom_metric_ ? "with" : "without",
           " a custom metric, and must go on so");
  }
  const size_t rounds = trainer_.model().rounds();
  if (rounds == recorded_rounds_) return;
  if (rounds != recorded_rounds_ + 1) {
    Reject("early stopping has missed round ", recorded_rounds_, "; ask it after every round");
  }
  const auto [metric, score] =
      custom ? *custom
             : MetricScore{trainer_.params().metrics.back().name, evaluator_.Scores().back()};
  // A caller may change its patience, or go on regardless.
  record_.patience = std::max({record_.patience, patience, best_ ? rounds - 1 - best_->round : 0});
  if (!best_ || Beats(score, best_->score, IsMaximized(metric))) {
    best_ = Best{rounds - 1, score, PythonDecimal(score)};
  }
  trainer_.SetAttribute(kBestRoundAttribute, std::to_string(best_->round));
  trainer_.SetAttribute(kBestScoreAttribute, best_->score_text);
  trainer_.SetAttribute(kStoppingStateAttribute,
                        Concat(HashOf(setting_, metric), " ", PythonHex(best_->score)));
  record_.metric = metric;
  record_.is_maximized = IsMaximized(metric);
  record_.best_round = best_->round;
  record_.best_score = best_->score_text;
  trainer_.SetStopping(record_);
  recorded_rounds_ = rounds;
}

bool EarlyStopping::IsDue(size_t patience) const {
  return best_ && recorded_rounds_ - best_->round > patience;
}

bool EarlyStopping::IsMaximized(const std::string& metric) const {
  if (goal_ != StoppingGoal::kByMetric) return goal_ == StoppingGoal::kMaximize;
  return IsMaximizedByName(metric, has_custom_metric_);
}

std::string EarlyStopping::HashOf(const std::string& setting, const std::string& metric) const {
  return SettingHash(setting, metric, IsMaximized(metric), trainer_.model().rounds());
}

std::optional<EarlyStopping::Best> EarlyStopping::StoredBest(const std::string& hash) const {
  const std::string_view state = trainer_.model().Attribute(kStoppingStateAttribute);
  const std::string_view round_text = trainer_.model().Attribute(kBestRoundAttribute);
  // XGBoost drops the best round from a slice of a model.
  if (!state.starts_with(hash + " ") || round_text.empty()) return std::nullopt;
  const std::optional<double> score = ParsePythonHex(state.substr(hash.size() + 1));
  const std::optional<size_t> round = ParseNumber<size_t>(round_text);
  if (!score) RejectAttribute(kStoppingStateAttribute, state);
  if (!round || *round >= recorded_rounds_) RejectAttribute(kBestRoundAttribute, round_text);
  const std::string_view text = trainer_.model().Attribute(kBestScoreAttribute);
  return Best{*round, *score, text.empty() ? PythonDecimal(*score) : std::string(text)};
}

}  // namespace reproboost
