#include "src/boost/params.h"

#include <gtest/gtest.h>

#include "src/boost/lacking_params.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

auto Parsing(const ParamTexts& texts) {
  return [=] { ParseParams(texts); };
}

TEST(Params, AliasesMeanTheSame) {
  const Params params = ParseParams({{"learning_rate", "0.1"},
                                     {"min_split_loss", "2"},
                                     {"reg_lambda", "3"},
                                     {"reg_alpha", "4e0"},
                                     {"n_jobs", "5"},
                                     {"random_state", "6"}});
  EXPECT_EQ(params.tree.eta, 0.1F);
  EXPECT_EQ(params.tree.gamma, 2);
  EXPECT_EQ(params.tree.split.lambda, 3);
  EXPECT_EQ(params.tree.split.alpha, 4);
  EXPECT_EQ(params.threads, 5);
}

TEST(Params, AliasesMustAgree) {
  EXPECT_EQ(ParseParams({{"eta", "1"}, {"learning_rate", "1.0"}}).tree.eta, 1);
  EXPECT_THAT(Parsing({{"eta", "0.1"}, {"learning_rate", "0.2"}}),
              FailsWith("given twice, as eta=0.1 and as learning_rate=0.2"));
}

TEST(Params, BadValuesNameTheParameterAsItWasSpelt) {
  for (const auto& [name, text] : ParamTexts{{"learning_rate", "-1"},
                                             {"eta", "nan"},
                                             {"eta", ""},
                                             {"lambda", "inf"},
                                             {"alpha", "1e60"},
                                             {"gamma", "1x"},
                                             {"max_depth", "2.5"},
                                             {"max_depth", "-1"},
                                             {"max_bin", "1"},
                                             {"nthread", "100000"},
                                             {"base_score", "nan"},
                                             {"num_class", "x"},
                                             {"subsample", "0"},
                                             {"colsample_bynode", "1.5"},
                                             {"grow_policy", "best"},
                                             {"max_cat_threshold", "0"},
                                             {"num_parallel_tree", "0"},
                                             {"feature_order", "alphabet"},
                                             {"monotone_constraints", "(1,2)"},
                                             {"interaction_constraints", "[0,1]"},
                                             {"interaction_constraints", "[[0,1]"},
                                             {"interaction_constraints", "[[0,,1]]"},
                                             {"interaction_constraints", "[[0][1]]"},
                                             {"interaction_constraints", "[,]"},
                                             {"interaction_constraints", "[[-1]]"},
                                             {"eval_metric", "acu"},
                                             {"eval_metric", "rmse@2"},
                                             {"eval_metric", "error@x"},
                                             {"eval_metric", "tweedie-nloglik"},
                                             {"process_type", "redo"},
                                             {"updater", "prune"},
                                             {"gpu_id", "x"},
                                             {"category_order", "mine"},
                                             {"validate_parameters", "2"},
                                             {"disable_default_eval_metric", "2"},
                                             {"seed", "x"},
                                             {"algorithm_version", "4"},
                                             {"rate_drop", "1.5"},
                                             {"sampling_method", "goss"},
                                             {"multi_strategy", "vector"},
                                             {"multi_projection_ratio", "0.5"},
                                             {"cat_smooth", "-1"},
                                             {"min_data_per_group", "0.5"},
                                             {"eval_metric", "ndcg@0"},
                                             {"eval_metric", "ams"},
                                             {"objective", "binary:logistik"},
                                             {"device", "cuda:"},
                                             {"device", "cuda:-1"},
                                             {"device", "cuda-emulated"}}) {
    EXPECT_THAT(Parsing({{name, text}}),
                FailsWith(Concat("parameter '", name, "' is '", text, "', but must be")));
  }
  EXPECT_THAT(Parsing({{"objective", "multi:softprob"}}),
              FailsWith("needs the parameter 'num_class'"));
}

TEST(Params, WhatTheEngineLacksIsRefusedByNameUnlessItChangesNothing) {
  EXPECT_THAT(Parsing({{"tree_method", "exact"}}), FailsWith("does not support; use hist"));
  EXPECT_NO_THROW(
      ParseParams({{"rate_drop", "0.0"}, {"booster", "gbtree"}, {"tree_method", "hist"}}));
}

TEST(Params, AllThatIsLackingIsInOneMessage) {
  const auto parsing =
      Parsing({{"booster", "gblinear"}, {"tree_method", "exact"}, {"updater", "grow_colmaker"}});
  for (const char* advice : {"use gbtree", "use hist", "refresh and prune"}) {
    EXPECT_THAT(parsing, FailsWith(advice));
  }
}

TEST(Params, ThoseOfAnotherObjectiveAreNotedUnlessAMetricUsesThem) {
  EXPECT_EQ(ParseParams({{"objective", "count:poisson"}, {"scale_pos_weight", "2"}}).notes,
            "these parameters are not used: 'scale_pos_weight' (count:poisson does not take it)");
  EXPECT_THAT(Parsing({{"objective", "reg:gamma"}, {"num_class", "3"}}),
              FailsWith("must be left out"));
  EXPECT_EQ(ParseParams({{"objective", "count:poisson"}, {"scale_pos_weight", "1"}}).notes, "");
  EXPECT_EQ(ParseParams({{"eval_metric", "mphe"}, {"huber_slope", "2"}}).notes, "");
}

TEST(Params, AnUnknownNameIsNotedWithTheNearestKnownOne) {
  for (const auto& [typed, meant] : ParamTexts{{"max_detph", "max_depth"},
                                               {"Learning-Rate", "learning_rate"},
                                               {"nthreads", "nthread"},
                                               {"colsample", "colsample_bylevel"},
                                               {"eval_metrics", "eval_metric"}}) {
    const Params params = ParseParams({{typed, "3"}});
    EXPECT_THAT(params.notes, testing::HasSubstr(Concat("'", typed, "' (did you mean '", meant)));
    EXPECT_EQ(params.ModelTexts(), ParseParams({}).ModelTexts());
  }
  EXPECT_THAT(ParseParams({{"zzzzzz", "1"}}).notes, testing::HasSubstr("no such name is known"));
  EXPECT_EQ(ParseParams({{"zzzzzz", "1"}, {"validate_parameters", "False"}}).notes, "");
  EXPECT_THAT(Parsing({{"eta ", "1"}}), FailsWith("contains whitespace"));
}

TEST(Params, OldWaysToChooseAGpuAgreeOrAreRefused) {
  const auto ordinal = [](const ParamTexts& texts) {
    return ParseParams(texts).device.cuda_ordinal;
  };
  EXPECT_EQ(ordinal({{"tree_method", "gpu_hist"}}), 0);
  EXPECT_EQ(ordinal({{"updater", "grow_gpu_hist"}}), 0);
  EXPECT_EQ(ordinal({{"tree_method", "gpu_hist"}, {"gpu_id", "2"}}), 2);
  EXPECT_EQ(ordinal({{"gpu_id", "2"}, {"tree_method", "gpu_hist"}, {"device", "gpu"}}), 2);
  EXPECT_EQ(ordinal({{"gpu_id", "-1"}}), std::nullopt);
  EXPECT_THAT(Parsing({{"gpu_id", "1"}, {"device", "cuda:0"}}), FailsWith("keep only device"));
  EXPECT_THAT(Parsing({{"tree_method", "gpu_hist"}, {"device", "cpu"}}), FailsWith("asks for cpu"));
}

TEST(Params, OneThatTheLossSharesCannotChange) {
  const Params params = ParseParams({{"objective", "count:poisson"}});
  EXPECT_THAT([&] { WithChanges(params, {{"max_delta_step", "1"}}); },
              FailsWith("count:poisson uses it too"));
  EXPECT_EQ(WithChanges(params, {{"max_delta_step", "0.70"}, {"eta", "1"}}).tree.eta, 1);
}

TEST(Params, AChangeMayRestateWhatCannotChange) {
  const ParamTexts given = {{"objective", "reg:pseudohubererror"},
                            {"huber_slope", "2"},
                            {"max_bin", "16"},
                            {"eval_metric", "mae"},
                            {"device", "cpu"},
                            {"n_jobs", "1"},
                            {"nthread", "2"}};
  const Params params = ParseParams(given);
  EXPECT_EQ(params.threads, 2);
  ParamTexts again = given;
  again.insert(again.end(), {{"eta", "1"}, {"silent", "1"}});
  EXPECT_EQ(WithChanges(params, again).tree.eta, 1);
  EXPECT_THAT(WithChanges(params, again).notes, testing::HasSubstr("'silent'"));
  for (const auto& change : ParamTexts{{"objective", "reg:gamma"},
                                       {"huber_slope", "3"},
                                       {"max_bin", "8"},
                                       {"eval_metric", "rmse"},
                                       {"device", "cuda"},
                                       {"base_score", "1"},
                                       {"monotone_constraints", "(1)"}}) {
    EXPECT_THAT([&] { WithChanges(params, {change}); },
                FailsWith(Concat("'", change.first, "' cannot change")));
  }
}

TEST(Params, MetricsKeepTheDigitsThatTheirNamesDrop) {
  const Params params =
      ParseParams({{"objective", "reg:tweedie"}, {"tweedie_variance_power", "1.9999999"}});
  EXPECT_THAT(params.metrics.at(0).parameters, testing::ElementsAre(1.9999999F));
  EXPECT_THAT(Parsing({{"eval_metric", "error@0.7"}, {"eval_metric", "error@0.7000001"}}),
              FailsWith("two metrics would be reported as error@0.7"));
}

TEST(Params, ResolvedTextsParseToThemselves) {
  const ParamTexts texts = ParseParams({{"objective", "reg:quantileerror"},
                                        {"quantile_alpha", "(0.1, 0.9)"},
                                        {"learning_rate", "1e-1"},
                                        {"monotone_constraints", "(-1,)"},
                                        {"interaction_constraints", "[[2, 0,], [],]"}})
                               .ModelTexts();
  EXPECT_THAT(texts, testing::IsSupersetOf(ParamTexts{{"eta", "0.1"},
                                                      {"quantile_alpha", "[0.1,0.9]"},
                                                      {"monotone_constraints", "(-1)"},
                                                      {"interaction_constraints", "[[0,2],[]]"}}));
  EXPECT_EQ(ParseParams(texts).ModelTexts(), texts);
}

TEST(Params, DevicesAreSpeltAsInXgboost) {
  EXPECT_EQ(ParseParams({{"device", "cpu"}}).device.cuda_ordinal, std::nullopt);
  EXPECT_EQ(ParseParams({{"device", "cuda"}}).device.cuda_ordinal, 0);
  EXPECT_EQ(ParseParams({{"device", "gpu:3"}}).device.cuda_ordinal, 3);
}

}  // namespace
}  // namespace reproboost
