#include "src/conformance/implementations/c_api_client.h"

#include <array>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

void Check(RbStatus status) {
  if (status != RB_OK) Reject(RbLastError());
}

}  // namespace

DatasetHandle DatasetOf(const Table& table) {
  std::vector<RbArray> columns;
  for (const std::vector<float>& column : table.columns) columns.push_back(ArrayOf(column));
  const RbArray label = ArrayOf(table.labels);
  const RbArray weight = ArrayOf(table.weights);
  const std::vector<std::string> types = table.FeatureTypes();
  std::vector<const char*> type_texts;
  for (const std::string& type : types) type_texts.push_back(type.c_str());
  RbDatasetInfo info{};
  info.labels = &label;
  info.label_count = 1;
  info.weight = table.weights.empty() ? nullptr : &weight;
  info.feature_types = type_texts.data();
  info.feature_type_count = type_texts.size();
  RbDataset* dataset = nullptr;
  Check(
      RbDatasetCreateDense(columns.data(), columns.size(), table.rows(), &info, nullptr, &dataset));
  const DatasetHandle plain(dataset, RbDatasetFree);

  const std::array arrays = {ArrayOf(table.qid), ArrayOf(table.lower_bounds),
                             ArrayOf(table.upper_bounds), ArrayOf(table.feature_weights)};
  const auto given = [&](size_t index) {
    return arrays[index].size == 0 ? nullptr : &arrays[index];
  };
  const RbDatasetExtras extras{given(0), nullptr, given(1), given(2), given(3)};
  Check(RbDatasetExtend(plain.get(), &extras, &dataset));
  return {dataset, RbDatasetFree};
}

// The dataset's handle is freed at once, which the API allows.
TrainerHandle TrainerOf(const Table& table, const ParamTexts& texts) {
  std::vector<RbParam> params;
  for (const auto& [name, text] : texts) params.push_back({name.c_str(), text.c_str()});
  RbTrainer* trainer = nullptr;
  Check(RbTrainerCreate(DatasetOf(table).get(), params.data(), params.size(), nullptr, nullptr,
                        &trainer));
  return {trainer, RbTrainerFree};
}

std::string DigestAfter(size_t rounds, const TrainerHandle& trainer) {
  for (size_t round = 0; round < rounds; ++round) Check(RbTrainerBoostRound(trainer.get()));
  const char* bytes = nullptr;
  size_t size = 0;
  std::array<char, RB_DIGEST_SIZE> digest{};
  Check(RbTrainerSaveModel(trainer.get(), &bytes, &size));
  Check(RbModelDigest(bytes, size, digest.data()));
  return digest.data();
}

}  // namespace reproboost
