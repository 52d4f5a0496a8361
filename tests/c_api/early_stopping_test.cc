#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/c_api/reproboost.h"
#include "src/conformance/implementations/c_api_client.h"
#include "src/conformance/reference/reference.h"
#include "src/model/document.h"
#include "src/model/read_model.h"
#include "src/model/write_model.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// Some rows of the table in tests/compatibility/stopping_cases.py.
Table StoppingRows(int first, int end) {
  Table table{{{}, {}, {}}};
  for (int row = first; row < end; ++row) {
    const int label = row % 17 + row * 7 % 23 / 2 + row * row % 31;
    table.columns[0].push_back(static_cast<float>(row % 17));
    table.columns[1].push_back(static_cast<float>(row * 7 % 23));
    table.columns[2].push_back(static_cast<float>(row * 11 % 29));
    table.labels.push_back(static_cast<float>(label));
  }
  return table;
}

ParamTexts WithEta(const char* eta) { return {{"max_depth", "2"}, {"eta", eta}}; }

void RequireOk(RbStatus status) {
  if (status != RB_OK) Reject(RbLastError());
}

void ExpectRefusal(RbStatus status, const std::string& text, RbStatus expected = RB_INVALID_INPUT) {
  EXPECT_EQ(status, expected);
  EXPECT_THAT(RbLastError(), testing::HasSubstr(text));
}

using EvaluatorHandle = std::unique_ptr<RbEvaluator, decltype(&RbEvaluatorFree)>;

struct WatchedTraining {
  explicit WatchedTraining(const ParamTexts& texts, const std::string& start = {},
                           int first_held_out = 200)
      : held_out(StoppingRows(first_held_out, 300)) {
    std::vector<RbParam> params;
    for (const auto& [name, text] : texts) params.push_back({name.c_str(), text.c_str()});
    const RbTrainerOptions options{start.empty() ? nullptr : start.data(), start.size(), nullptr, 0,
                                   0};
    RbTrainer* made = nullptr;
    RequireOk(RbTrainerCreate(DatasetOf(rows).get(), params.data(), params.size(), &options,
                              nullptr, &made));
    trainer.reset(made);
    evaluator = NewEvaluator();
  }

  EvaluatorHandle NewEvaluator() const {
    RbEvaluator* made = nullptr;
    RequireOk(RbEvaluatorCreate(trainer.get(), DatasetOf(held_out).get(), &made));
    return {made, RbEvaluatorFree};
  }

  RbStatus Ask(size_t patience, int32_t goal = RB_BY_METRIC, const char* metric = nullptr,
               double score = 0) {
    return RbEvaluatorStopEarly(evaluator.get(), patience, goal, metric, score, &should_stop);
  }

  // Returns how many rounds it has added.
  size_t Train(size_t rounds, size_t patience, int32_t goal = RB_BY_METRIC) {
    RequireOk(Ask(patience, goal));
    size_t added = 0;
    for (; added < rounds && should_stop == 0; ++added) {
      RequireOk(RbTrainerBoostRound(trainer.get()));
      RequireOk(Ask(patience, goal));
    }
    return added;
  }

  std::optional<std::string> Attribute(const char* name) const {
    const char* text = nullptr;
    RequireOk(RbTrainerGetAttribute(trainer.get(), name, &text));
    return text == nullptr ? std::nullopt : std::optional<std::string>(text);
  }

  std::string Saved() const {
    const char* bytes = nullptr;
    size_t size = 0;
    RequireOk(RbTrainerSaveModel(trainer.get(), &bytes, &size));
    return {bytes, size};
  }

  Table rows = StoppingRows(0, 200);
  Table held_out;
  TrainerHandle trainer{nullptr, RbTrainerFree};
  EvaluatorHandle evaluator{nullptr, RbEvaluatorFree};
  int32_t should_stop = -1;
};

// The last metric after each round, by the plain reference.
std::vector<double> ReferenceScores(const ParamTexts& texts, size_t rounds) {
  const Params params = ParseParams(texts);
  const Table held_out = StoppingRows(200, 300);
  Model model = reference::Train(StoppingRows(0, 200), params, rounds);
  std::vector<double> scores(rounds);
  while (rounds > 0) {
    scores[--rounds] = reference::Score(held_out, params.objective, params.metrics.back(),
                                        reference::Predict(held_out, params, model));
    model.trees.pop_back();
    model.round_starts.pop_back();
  }
  return scores;
}

TEST(EarlyStopping, StopsAtTheFirstRoundThatIsPatienceAfterTheBest) {
  ParamTexts params = WithEta("0.1");
  params.insert(params.end(), {{"eval_metric", "rmse"}, {"eval_metric", "mape"}});
  const std::vector<double> scores = ReferenceScores(params, 80);
  for (const int32_t goal : {RB_BY_METRIC, RB_MINIMIZE, RB_MAXIMIZE}) {
    const auto best_of = [&](size_t rounds) {
      const auto seen = std::span(scores).first(rounds);
      return static_cast<size_t>(
          (goal == RB_MAXIMIZE ? std::ranges::max_element(seen) : std::ranges::min_element(seen)) -
          seen.begin());
    };
    for (const size_t patience : {1, 2, 9}) {
      size_t rounds = 1;
      while (rounds < scores.size() && best_of(rounds) + patience >= rounds) ++rounds;
      ASSERT_LT(rounds, scores.size());
      WatchedTraining training(params);
      EXPECT_EQ(training.Train(scores.size(), patience, goal), rounds);
      EXPECT_EQ(training.Attribute("best_iteration"), std::to_string(best_of(rounds)));
      EXPECT_EQ(std::stod(training.Attribute("best_score").value_or("")), scores[best_of(rounds)]);
    }
  }
}

TEST(EarlyStopping, FortyRoundsAndAResumeAreTheUninterruptedRun) {
  // The best round is before the break, after it, and before a stop that is before it.
  for (const char* eta : {"0.05", "0.04", "0.5"}) {
    WatchedTraining whole(WithEta(eta));
    const size_t rounds = whole.Train(100, 10);
    EXPECT_LT(rounds, 100U);
    EXPECT_EQ(rounds > 40, std::string(eta) != "0.5");
    WatchedTraining start(WithEta(eta));
    const size_t before = start.Train(40, 10);
    WatchedTraining resumed({}, start.Saved());
    EXPECT_EQ(before + resumed.Train(60, 10), rounds);
    EXPECT_EQ(resumed.Saved(), whole.Saved()) << eta;
  }
}

TEST(EarlyStopping, StartsAfreshInAnotherSetting) {
  WatchedTraining stopped(WithEta("0.5"));
  ASSERT_LT(stopped.Train(100, 3), 100U);
  const std::string model = stopped.Saved();
  EXPECT_EQ(WatchedTraining({}, model).Train(2, 3), 0U);
  EXPECT_EQ(WatchedTraining({}, model).Train(2, 3, RB_MAXIMIZE), 2U);
  EXPECT_EQ(WatchedTraining({}, model, 201).Train(2, 3), 2U);
  EXPECT_EQ(WatchedTraining({{"eval_metric", "mae"}}, model).Train(2, 3), 2U);
  EXPECT_EQ(WatchedTraining({{"eta", "0.4"}}, model).Train(2, 3), 2U);
}

// stored_stopping_test.py holds reproboost.train to the same texts, for its case "plain".
TEST(EarlyStopping, GivesTheModelAndTheAttributesOfPython) {
  WatchedTraining training(WithEta("0.5"));
  training.Train(100, 3);
  EXPECT_EQ(DigestAfter(0, training.trainer),
            "fcf050f9b8c44df8d671ceec3cfdf6569b546e7a4eec7171dd2ccf6c3fe70313");
  EXPECT_THAT(
      ReadModel(training.Saved()).attributes,
      testing::IsSupersetOf(std::map<std::string, std::string>{
          {"best_iteration", "2"},
          {"best_score", "8.475047648813597"},
          {"reproboost_early_stopping", "c5cbc13598d6813e48f218bcd7fe9391 0x1.0f33972076466p+3"}}));
}

TEST(EarlyStopping, ACustomMetricGoesByItsNameAndTiesAndNaNsAreNoBetter) {
  const auto best_round = [](const char* metric, const std::vector<double>& scores) {
    WatchedTraining training(WithEta("0.5"));
    RequireOk(training.Ask(9, RB_BY_METRIC, metric, -99));
    for (const double score : scores) {
      RequireOk(RbTrainerBoostRound(training.trainer.get()));
      RequireOk(training.Ask(9, RB_BY_METRIC, metric, score));
      RequireOk(training.Ask(9, RB_BY_METRIC, metric, -99));  // Too late for this round.
    }
    return training.Attribute("best_iteration");
  };
  const std::vector<double> scores = {2, 3, 1, 3, 1, NAN};
  for (const char* metric : {"auc", "aucpr", "pre@3", "map", "ndcg@5-"}) {
    EXPECT_EQ(best_round(metric, scores), "1") << metric;
  }
  for (const char* metric : {"mape", "cost", ""}) EXPECT_EQ(best_round(metric, scores), "2");
  EXPECT_EQ(best_round("cost", {NAN, 1}), "0");
}

TEST(EarlyStopping, MisuseIsNamed) {
  WatchedTraining training(WithEta("0.5"));
  int32_t answer = 0;
  ExpectRefusal(RbEvaluatorStopEarly(nullptr, 1, 0, nullptr, 0, &answer), "'evaluator' is null");
  ExpectRefusal(RbEvaluatorStopEarly(training.evaluator.get(), 1, 0, nullptr, 0, nullptr),
                "'should_stop' is null");
  ExpectRefusal(training.Ask(0), "'patience' is 0");
  ExpectRefusal(training.Ask(1, 3), "'goal' is 3");
  training.Train(1, 1);
  ExpectRefusal(training.Ask(1, RB_MAXIMIZE), "'goal' cannot change");
  ExpectRefusal(training.Ask(1, RB_BY_METRIC, "cost"), "started without a custom metric");
  ExpectRefusal(RbEvaluatorStopEarly(training.NewEvaluator().get(), 1, 0, nullptr, 0, &answer),
                "another evaluator");
  DigestAfter(2, training.trainer);
  ExpectRefusal(training.Ask(1), "has missed round 1");

  WatchedTraining late(WithEta("0.5"));
  DigestAfter(1, late.trainer);
  ExpectRefusal(late.Ask(1), "before the trainer's first round");
  const ParamTexts no_metric = {{"disable_default_eval_metric", "1"}};
  ExpectRefusal(WatchedTraining(no_metric).Ask(1), "needs an eval_metric or a custom_metric");
}

TEST(EarlyStopping, ADamagedStateIsNamed) {
  WatchedTraining training(WithEta("0.5"));
  training.Train(2, 3);
  for (const char* name : {"best_iteration", "reproboost_early_stopping"}) {
    for (const char* suffix : {"x", "99999"}) {
      Model model = ReadModel(training.Saved());
      model.attributes[name] += suffix;
      ExpectRefusal(WatchedTraining({}, WriteModel(model)).Ask(3),
                    Concat("attribute ", name, " is damaged"), RB_INVALID_MODEL);
    }
  }
}

TEST(TrainerAttributes, AreThoseOfTheSavedModel) {
  WatchedTraining training(WithEta("0.5"));
  EXPECT_EQ(training.Attribute("best_iteration"), std::nullopt);
  training.Train(2, 3);
  const std::optional<std::string> manifest = training.Attribute("reproboost_manifest");
  EXPECT_EQ(manifest, ReadModel(training.Saved()).attributes.at("reproboost_manifest"));
  EXPECT_EQ(training.Attribute("reproboost_feature_order"), std::nullopt);
  const char* text = nullptr;
  ExpectRefusal(RbTrainerGetAttribute(training.trainer.get(), nullptr, &text), "'name' is null");
}

TEST(CApi, AnAuditRepeatsEarlyStoppingOnTheSetThatItWatched) {
  WatchedTraining training(WithEta("0.5"));
  training.Train(100, 3);
  const std::string model = training.Saved();
  const DatasetHandle rows = DatasetOf(training.rows);
  const DatasetHandle held_out = DatasetOf(training.held_out);
  const auto audit = [&](const RbDataset* evaluation) {
    const RbDataset* dataset = rows.get();
    const RbAuditOptions more{evaluation, nullptr, nullptr, 1};
    const char* text = nullptr;
    RequireOk(
        RbModelAudit(model.data(), model.size(), &dataset, 1, nullptr, &more, nullptr, &text));
    return Json::parse(text);
  };
  const Json repeated = audit(held_out.get());
  EXPECT_EQ(repeated["verdict"], "reproduced");
  EXPECT_TRUE(repeated["not_checked"].empty());
  EXPECT_EQ(repeated["curves"]["evaluation"]["scores"][2], 8.475047648813597);
  EXPECT_EQ(audit(nullptr)["not_checked"].size(), 1U);
  EXPECT_EQ(audit(rows.get())["verdict"], "other data");
}

TEST(CApi, APredictorGivesTheReferencesMargins) {
  WatchedTraining training(WithEta("0.5"));
  training.Train(4, 9);
  const std::string model = training.Saved();
  RbPredictor* made = nullptr;
  RequireOk(RbPredictorCreate(model.data(), model.size(), &made));
  const std::unique_ptr<RbPredictor, decltype(&RbPredictorFree)> owner(made, RbPredictorFree);
  const DatasetHandle rows = DatasetOf(training.held_out);
  std::vector<float> found(training.held_out.rows());
  RequireOk(RbPredictorPredict(made, rows.get(), nullptr, nullptr, found.data(), found.size()));
  EXPECT_EQ(found, reference::Predict(training.held_out, ParseParams({}), ReadModel(model))[0]);

  ExpectRefusal(RbPredictorPredict(made, rows.get(), nullptr, nullptr, found.data(), 1),
                "room for 1 predictions, but there are 100");
  const RbParam eta{"eta", "1"};
  const RbPredictOptions options{&eta, 1, 0, 0, 0};
  ExpectRefusal(RbPredictorPredict(made, rows.get(), &options, nullptr, found.data(), found.size()),
                "only device and nthread");
}

// With these a caller can tell one setting from another by itself.
TEST(CApi, ReportsAMetricsNumbersAndTheFingerprintOfASet) {
  const ParamTexts params = {{"eval_metric", "mphe"}, {"huber_slope", "3"}};
  const auto fingerprint = [&](int first_row) {
    uint64_t found = 0;
    RequireOk(
        RbEvaluatorFingerprint(WatchedTraining(params, {}, first_row).evaluator.get(), &found));
    return found;
  };
  const uint64_t first = fingerprint(200);
  EXPECT_EQ(fingerprint(200), first);
  EXPECT_NE(fingerprint(201), first);
  const WatchedTraining training(params);
  RbTrainerState state{};
  RequireOk(RbTrainerGetState(training.trainer.get(), &state));
  ASSERT_EQ(state.metric_count, 1U);
  EXPECT_THAT(std::span(state.metric_numbers->data, state.metric_numbers->size),
              testing::ElementsAre(3));
}

}  // namespace
}  // namespace reproboost
