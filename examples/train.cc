// Trains through reproboost's C API until a held-out score stops improving, and predicts through
// XGBoost's.
#include <reproboost.h>
#include <xgboost/c_api.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void Require(bool succeeded, const char* (*reason)()) {
  if (succeeded) return;
  std::fprintf(stderr, "%s\n", reason());
  std::abort();
}
void Check(RbStatus status) { Require(status == RB_OK, RbLastError); }
void CheckXgboost(int status) { Require(status == 0, XGBGetLastError); }

RbArray ArrayOf(const std::vector<float>& values) {
  return {values.data(), values.size(), sizeof(float), RB_FLOAT32, nullptr};
}

// Made-up people, of whom one in eleven breaks the rule.
struct People {
  People(int first, int end) {
    for (int row = first; row < end; ++row) {
      age.push_back(static_cast<float>(row % 60 + 18));
      income.push_back(static_cast<float>(row * 37 % 101));
      label.push_back((age.back() > 40 && income.back() > 50) != (row % 11 == 0) ? 1 : 0);
    }
  }

  std::vector<float> age;
  std::vector<float> income;
  std::vector<float> label;
};

// It borrows their columns.
RbDataset* DatasetOf(const People& people) {
  const std::array columns = {ArrayOf(people.age), ArrayOf(people.income)};
  const RbArray labels = ArrayOf(people.label);
  RbDatasetInfo info{};
  info.labels = &labels;
  info.label_count = 1;
  RbDataset* dataset = nullptr;
  Check(
      RbDatasetCreateDense(columns.data(), columns.size(), labels.size, &info, nullptr, &dataset));
  return dataset;
}

// Whether five rounds have followed the best one.
bool ShouldStop(RbEvaluator* evaluator) {
  int32_t should_stop = 0;
  Check(RbEvaluatorStopEarly(evaluator, 5, RB_BY_METRIC, nullptr, 0, &should_stop));
  return should_stop != 0;
}

}  // namespace

int main() {
  const People known(0, 1000);
  const People others(1000, 1500);
  RbDataset* dataset = DatasetOf(known);
  RbDataset* held_out = DatasetOf(others);

  const std::array params = {RbParam{"objective", "binary:logistic"}, RbParam{"subsample", "0.8"}};
  RbTrainer* trainer = nullptr;
  Check(RbTrainerCreate(dataset, params.data(), params.size(), nullptr, nullptr, &trainer));
  RbEvaluator* evaluator = nullptr;
  Check(RbEvaluatorCreate(trainer, held_out, &evaluator));
  int rounds = 0;
  // ShouldStop comes first, so that it also sees the last round.
  for (; !ShouldStop(evaluator) && rounds < 100; ++rounds) Check(RbTrainerBoostRound(trainer));
  const char* best_round = nullptr;
  Check(RbTrainerGetAttribute(trainer, "best_iteration", &best_round));
  std::printf("round %s was the best of %d\n", best_round, rounds);

  const char* model = nullptr;
  size_t model_size = 0;
  Check(RbTrainerSaveModel(trainer, &model, &model_size));
  std::array<char, RB_DIGEST_SIZE> digest{};
  Check(RbModelDigest(model, model_size, digest.data()));

  BoosterHandle booster = nullptr;
  CheckXgboost(XGBoosterCreate(nullptr, 0, &booster));
  CheckXgboost(XGBoosterLoadModelFromBuffer(booster, model, model_size));
  RbEvaluatorFree(evaluator);
  RbTrainerFree(trainer);
  RbDatasetFree(held_out);
  RbDatasetFree(dataset);

  const std::array<float, 4> people = {60, 90, 25, 90};
  DMatrixHandle matrix = nullptr;
  CheckXgboost(XGDMatrixCreateFromMat(people.data(), 2, 2, NAN, &matrix));
  bst_ulong count = 0;
  const float* predicted = nullptr;
  CheckXgboost(XGBoosterPredict(booster, matrix, 0, 0, 0, &count, &predicted));
  std::printf("model %s predicts %.3f and %.3f\n", digest.data(), predicted[0], predicted[1]);
  const bool has_learnt = rounds < 100 && predicted[0] > 0.8F && predicted[1] < 0.2F;
  CheckXgboost(XGDMatrixFree(matrix));
  CheckXgboost(XGBoosterFree(booster));
  return has_learnt ? EXIT_SUCCESS : EXIT_FAILURE;
}
