#include "src/boost/lacking_params.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "src/objective/metric.h"
#include "src/objective/objective.h"
#include "src/runtime/error.h"
#include "src/tree/refit.h"

namespace reproboost {

std::span<const LackingParam> LackingParams() {
  static constexpr auto kParams = std::to_array<LackingParam>({
      {"boost_from_average", "1", "use base_score=0.5"},
      {"booster", "gbtree"},
      {"multi_projection_ratio", "1"},
      {"multi_strategy", "one_output_per_tree"},
      {"one_drop", "0"},
      {"rate_drop", "0"},
      {"sampling_method", "uniform"},
  });
  return kParams;
}

std::span<const std::string_view> LackingObjectives() {
  static constexpr auto kObjectives = std::to_array<std::string_view>({
      "rank:map",
      "rank:ndcg",
      "rank:pairwise",
      "reg:expectileerror",
      "reg:normal",
      "reg:squaredlog1perror",
      "survival:aft",
      "survival:cox",
  });
  return kObjectives;
}

std::span<const std::string_view> LackingMetrics() {
  static constexpr auto kMetrics = std::to_array<std::string_view>({
      "aft-nloglik",
      "ams",
      "cox-nloglik",
      "expectile",
      "interval-regression-accuracy",
      "map",
      "ndcg",
      "normal-nloglik",
      "pre",
  });
  return kMetrics;
}

void RefuseWhatIsLacking(Settings& settings) {
  std::string message;
  const auto refuse = [&](const Setting& given, std::string_view instead) {
    message += Concat(message.empty() ? "" : "\n", "parameter '", given.name, "' is '", given.text,
                      "', which reproboost does not support; ", instead);
  };
  const auto objective = settings.Take("objective");
  if (objective && std::ranges::count(LackingObjectives(), objective->text) != 0) {
    refuse(*objective, "use one of " + Listed(ObjectiveNames()));
  }
  for (const auto& [name, neutral_value, advice] : LackingParams()) {
    const std::optional<Setting> given = settings.Take(std::string(name));
    if (!given || given->Means(neutral_value)) continue;
    refuse(*given, advice.empty() ? Concat("use ", neutral_value) : std::string(advice));
  }
  if (const auto method = settings.Take("tree_method")) {
    if (method->text != "hist" && method->text != "auto") refuse(*method, "use hist");
  }
  if (const auto updater = settings.Take("updater"); updater && !ParseUpdaters(updater->text)) {
    refuse(*updater, "remove it, or use refresh and prune with process_type=update");
  }
  for (const Setting& metric : settings.TakeAll("eval_metric")) {
    std::string name = metric.text.substr(0, metric.text.find('@'));
    if (name.ends_with('-')) name.pop_back();
    if (std::ranges::count(LackingMetrics(), name) != 0) {
      refuse(metric, "use custom_metric, or one of " + Listed(MetricNames()));
    }
  }
  if (!message.empty()) Fail(ErrorKind::kUnsupported, message);
}

}  // namespace reproboost
