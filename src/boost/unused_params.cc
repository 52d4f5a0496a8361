#include "src/boost/unused_params.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "src/runtime/error.h"

#include "src/objective/recipes.h"

namespace reproboost {
namespace {

// How XGBoost stores, schedules and checks its work. Our draws are always keyed on the round.
constexpr auto kHints = std::to_array<std::string_view>(
    {"cache_opt", "debug_synchronize", "extmem_single_page", "fail_on_invalid_gpu_id",
     "max_cached_hist_node", "seed_per_iteration", "single_precision_histogram", "sparse_threshold",
     "use_cuda_async_pool", "use_rmm"});

struct Reason {
  std::string_view names;  // Each between spaces.
  std::string_view text;
};

constexpr auto kReasons = std::to_array<Reason>({
    {" silent verbose ", "use verbosity"},
    {" predictor n_gpus ", "use device"},
    {" use_label_encoder num_output_group deterministic_histogram sketch_eps ", "it is obsolete"},
    {" n_estimators num_boost_round num_round nrounds ", "pass num_boost_round to train"},
    {" early_stopping_rounds eval_set evals maximize verbose_eval ", "it is an argument of train"},
    {" missing enable_categorical feature_types ", "it is an argument of the matrix"},
    {" importance_type ", "it is an argument of the estimators"},
    {" num_feature ", "the data gives it"},
    {" default_direction opt_dense_col sketch_ratio ", "it is for another tree_method"},
    {" feature_selector lambda_bias top_k ", "it is for the linear booster"},
    {" normalize_type sample_type skip_drop ", "no trees are dropped"},
    {" refresh_leaf ", "it is for the refresh updater"},
});

// Levenshtein's, regardless of case.
size_t EditDistance(std::string_view typed, std::string_view known) {
  std::vector<size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const unsigned char letter : typed) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (std::tolower(letter) == known[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string WhyUnused(const std::string& name, const Objective& objective,
                      const std::set<std::string>& known) {
  if (IsParamOfSomeObjective(name)) return Concat(objective.name, " does not take it");
  for (const auto& [names, text] : kReasons) {
    if (names.find(Concat(" ", name, " ")) != std::string_view::npos) return std::string(text);
  }
  const auto distance = [&](const std::string& other) {
    constexpr size_t kShortestStem = 5;  // A name that was cut short is near the whole one.
    const bool is_stem = name.size() >= kShortestStem && other.starts_with(name);
    return std::min(EditDistance(name, other), is_stem ? size_t{2} : SIZE_MAX);
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const bool is_near = 2 * distance(nearest) <= std::max(name.size(), nearest.size());
  return is_near ? Concat("did you mean '", nearest, "'?") : "no such name is known";
}

}  // namespace

std::string TakeUnusedParams(Settings& settings, const Objective& objective) {
  const std::set<std::string> known = settings.KnownNames();
  for (const std::string_view hint : kHints) settings.Take(std::string(hint));
  std::string listed;
  while (const std::optional<Setting> left = settings.FirstUntaken()) {
    const std::string& name = left->name;
    settings.Take(name);
    if (std::ranges::any_of(name, [](unsigned char letter) { return std::isspace(letter); })) {
      Reject("the name of the parameter '", name, "' contains whitespace; remove that");
    }
    // Old estimators and tuning grids state this default under every objective.
    if (name == "scale_pos_weight" && left->Means("1")) continue;
    listed += Concat(listed.empty() ? "" : ", ", "'", name, "' (",
                     WhyUnused(name, objective, known), ")");
  }
  return listed.empty() ? "" : "these parameters are not used: " + listed;
}

}  // namespace reproboost
