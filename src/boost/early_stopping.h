// Stops a training whose score has ceased to improve. The state goes into the model's attributes
// after each round, so that a resume in the same setting carries it on. Any other starts afresh.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "src/boost/evaluator.h"
#include "src/boost/trainer.h"

namespace reproboost {

enum class StoppingGoal { kByMetric, kMinimize, kMaximize };

struct MetricScore {
  std::string metric;
  double value = 0;
};

// Whether, by its name, a metric is better when larger.
bool IsMaximizedByName(const std::string& metric, bool is_custom);
// A tie keeps the earlier round, and a NaN neither beats a score nor is beaten.
inline bool Beats(double score, double best, bool is_maximized) {
  return is_maximized ? score > best : score < best;
}

class EarlyStopping {
 public:
  // Before the trainer's first round. Watches the evaluator's last metric, as XGBoost does, or else
  // the caller's, whose name matters here only if the model has a state. Both must outlive it.
  EarlyStopping(Trainer& trainer, Evaluator& evaluator, StoppingGoal goal,
                const std::optional<std::string>& custom_metric);

  // After each round. Another call in the same round changes nothing.
  void Record(size_t patience, const std::optional<MetricScore>& custom = std::nullopt);
  // Whether so many rounds have followed the best one.
  bool IsDue(size_t patience) const;

  StoppingGoal goal() const { return goal_; }

 private:
  struct Best {
    size_t round = 0;
    double score = 0;
    std::string score_text;  // As the model has it.
  };

  bool IsMaximized(const std::string& metric) const;
  std::string HashOf(const std::string& setting, const std::string& metric) const;
  // Empty unless the model's state has this hash.
  std::optional<Best> StoredBest(const std::string& hash) const;

  Trainer& trainer_;
  Evaluator& evaluator_;
  StoppingGoal goal_;
  bool has_custom_metric_;
  size_t recorded_rounds_;
  std::string setting_;
  std::optional<Best> best_;
  StoppingRecord record_;  // For the manifest.
};

}  // namespace reproboost
