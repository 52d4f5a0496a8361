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
                                             {"base_score", "[1,2]"},
                                             {"num_class", "3"},
                                             {"seed", "x"},
                                             {"objective", "binary:logistik"},
                                             {"device", "cuda:"},
                                             {"device", "cuda:-1"},
                                             {"device", "cuda-emulated"}}) {
    EXPECT_THAT(Parsing({{name, text}}),
                FailsWith(Concat("parameter '", name, "' is '", text, "', but must be")));
  }
  EXPECT_THAT(Parsing({{"objective", "multi:softprob"}}),
              FailsWith("needs the parameter 'num_class'"));
  EXPECT_THAT(Parsing({{"max_detph", "3"}}), FailsWith("unknown parameter 'max_detph'"));
}

TEST(Params, WhatTheEngineLacksIsRefusedByNameUnlessItChangesNothing) {
  for (const auto& [name, neutral_value] : LackingParams()) {
    EXPECT_THAT(Parsing({{std::string(name), "0.5"}}),
                FailsWith(Concat("'", name, "' is '0.5', which reproboost does not support")));
  }
  for (const std::string_view objective : LackingObjectives()) {
    EXPECT_THAT(Parsing({{"objective", std::string(objective)}}), FailsWith("does not support"));
  }
  EXPECT_THAT(Parsing({{"tree_method", "exact"}}), FailsWith("does not support; use hist"));
  EXPECT_NO_THROW(
      ParseParams({{"subsample", "1.0"}, {"booster", "gbtree"}, {"tree_method", "hist"}}));
}

TEST(Params, DevicesAreSpeltAsInXgboost) {
  EXPECT_EQ(ParseParams({{"device", "cpu"}}).device.cuda_ordinal, std::nullopt);
  EXPECT_EQ(ParseParams({{"device", "cuda"}}).device.cuda_ordinal, 0);
  EXPECT_EQ(ParseParams({{"device", "gpu:3"}}).device.cuda_ordinal, 3);
}

}  // namespace
}  // namespace reproboost
