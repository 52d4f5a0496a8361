#include "src/boost/params.h"
#include "src/objective/recipes.h"

#include "tests/fuzz/edits.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/training.h"

namespace reproboost::fuzz {
namespace {

std::string AnyOf(const std::vector<std::string_view>& names, Choices& choices) {
  return std::string(names[choices.Below(names.size())]);
}

std::pair<std::string, std::string> AnyParam(Choices& choices) {
  static const ParamTexts defaults = ParseParams({}).ModelTexts();
  if (choices.OneIn(3)) return defaults[choices.Below(defaults.size())];
  if (choices.OneIn(3)) return {"objective", AnyOf(ObjectiveNames(), choices)};
  if (choices.OneIn(4)) return {"eval_metric", AnyOf(MetricNames(), choices)};
  return choices.Among<std::pair<const char*, const char*>>(
      {{"base_score", "[0.5]"},
       {"num_class", "3"},
       {"num_target", "1"},
       {"huber_slope", "2"},
       {"quantile_alpha", "[0.1,0.5]"},
       {"tweedie_variance_power", "1.2"},
       {"device", "cpu"},
       {"monotone_constraints", "(1,0,-1)"},
       {"interaction_constraints", "[[0,1],[1,2]]"},
       {"eval_metric", "error@0.7"},
       {"learning_rate", "1"},
       {"tree_method", "hist"},
       {"objective", "reg:linear"},
       {"gpu_id", "-1"},
       {"updater", "refresh,prune"},
       {"process_type", "update"},
       {"algorithm_version", "3"},
       {"booster", "dart"},
       {"rate_drop", "0.5"},
       {"multi_strategy", "multi_output_tree"},
       {"multi_projection_ratio", "0.5"},
       {"sampling_method", "gradient_based"},
       {"cat_smooth", "10"},
       {"min_data_per_group", "2"},
       {"expectile_alpha", "[0.1,0.5]"},
       {"aft_loss_distribution", "extreme"},
       {"lambdarank_unbiased", "true"},
       {"lambdarank_num_pair_per_sample", "2"},
       {"eval_metric", "ndcg@3-"},
       {"eval_metric", "ams@0.15"},
       {"category_order", "listed"}});
}

}  // namespace

bool TryParams(Choices& choices) {
  ParamTexts texts;
  for (size_t count = 1 + choices.Below(4); count > 0; --count) {
    auto [name, text] = AnyParam(choices);
    if (choices.OneIn(2))
      text = choices.OneIn(3) ? WithEditedBytes(text, choices) : AwkwardText(choices);
    texts.emplace_back(choices.OneIn(32) ? WithEditedBytes(name, choices) : name, text);
  }
  const RbDataset* dataset = choices.OneIn(2) ? DatasetWithExtras() : SmallDataset();
  const std::optional<std::string> model = Train(dataset, texts);
  if (!model) return false;
  const std::optional<std::string> report = Verify(dataset, *model);
  Require(report ? nlohmann::json::parse(*report).at("verdict") == "reproduced"
                 : std::string_view(RbLastError()) == "interrupted",
          "the parameters mean the same in the manifest");
  return true;
}

}  // namespace reproboost::fuzz
