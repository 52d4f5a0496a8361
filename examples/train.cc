// Trains through reproboost's C API, and predicts through XGBoost's.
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

}  // namespace

int main() {
  std::vector<float> age;
  std::vector<float> income;
  std::vector<float> label;
  for (int row = 0; row < 1000; ++row) {
    age.push_back(static_cast<float>(row % 60 + 18));
    income.push_back(static_cast<float>(row * 37 % 101));
    label.push_back(age.back() > 40 && income.back() > 50 ? 1 : 0);
  }

  const std::array columns = {ArrayOf(age), ArrayOf(income)};
  const RbArray labels = ArrayOf(label);
  RbDatasetInfo info{};
  info.labels = &labels;
  info.label_count = 1;
  RbDataset* dataset = nullptr;
  Check(RbDatasetCreateDense(columns.data(), columns.size(), age.size(), &info, nullptr, &dataset));

  const std::array params = {RbParam{"objective", "binary:logistic"}, RbParam{"subsample", "0.8"}};
  RbTrainer* trainer = nullptr;
  Check(RbTrainerCreate(dataset, params.data(), params.size(), nullptr, nullptr, &trainer));
  for (int round = 0; round < 20; ++round) Check(RbTrainerBoostRound(trainer));
  const char* model = nullptr;
  size_t model_size = 0;
  Check(RbTrainerSaveModel(trainer, &model, &model_size));
  std::array<char, RB_DIGEST_SIZE> digest{};
  Check(RbModelDigest(model, model_size, digest.data()));

  BoosterHandle booster = nullptr;
  CheckXgboost(XGBoosterCreate(nullptr, 0, &booster));
  CheckXgboost(XGBoosterLoadModelFromBuffer(booster, model, model_size));
  RbTrainerFree(trainer);
  RbDatasetFree(dataset);

  const std::array<float, 4> people = {60, 90, 25, 90};
  DMatrixHandle matrix = nullptr;
  CheckXgboost(XGDMatrixCreateFromMat(people.data(), 2, 2, NAN, &matrix));
  bst_ulong count = 0;
  const float* predicted = nullptr;
  CheckXgboost(XGBoosterPredict(booster, matrix, 0, 0, 0, &count, &predicted));
  std::printf("model %s predicts %.3f and %.3f\n", digest.data(), predicted[0], predicted[1]);
  const bool has_learnt = predicted[0] > 0.9F && predicted[1] < 0.1F;
  CheckXgboost(XGDMatrixFree(matrix));
  CheckXgboost(XGBoosterFree(booster));
  return has_learnt ? EXIT_SUCCESS : EXIT_FAILURE;
}
