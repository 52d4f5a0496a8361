#include "tests/fuzz/training.h"

#include <array>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace reproboost::fuzz {
namespace {

// Valid parameters can ask for a million trees.
struct Deadline {
  using Clock = std::chrono::steady_clock;

  static int IsPast(void* own) { return Clock::now() > static_cast<Deadline*>(own)->end ? 1 : 0; }

  Clock::time_point end = Clock::now() + std::chrono::seconds(2);
  RbHooks hooks{IsPast, nullptr, this};
};

bool BoostAndEvaluate(RbTrainer* trainer, const RbDataset* dataset) {
  RbEvaluator* evaluator = nullptr;
  RbTrainerState state{};
  if (!Succeeds(RbTrainerGetState(trainer, &state)) ||
      !Succeeds(RbEvaluatorCreate(trainer, dataset, &evaluator))) {
    return false;
  }
  const std::unique_ptr<RbEvaluator, decltype(&RbEvaluatorFree)> owner(evaluator, RbEvaluatorFree);
  std::vector<double> scores(state.metric_count);
  int32_t should_stop = 0;
  const auto watch = [&] {
    return Succeeds(RbEvaluatorStopEarly(evaluator, 3, RB_BY_METRIC, nullptr, 0, &should_stop));
  };
  const RbParam slower{"eta", "0.1"};
  return watch() && Succeeds(RbTrainerBoostRound(trainer)) && watch() &&
         Succeeds(RbEvaluatorScore(evaluator, scores.data(), scores.size())) &&
         Succeeds(RbTrainerSetParams(trainer, &slower, 1)) &&
         Succeeds(RbTrainerBoostRound(trainer)) && watch();
}

}  // namespace

bool Succeeds(RbStatus status) {
  Require(status == RB_OK || status == RB_INVALID_INPUT || status == RB_INVALID_MODEL ||
              status == RB_UNSUPPORTED || status == RB_NO_DEVICE || status == RB_INTERRUPTED,
          "the status is one for bad input");
  return status == RB_OK;
}

void Require(bool is_true, const std::string& what) {
  if (!is_true) throw std::logic_error("untrue: " + what + "; the last error: " + RbLastError());
}

const RbDataset* SmallDataset() {
  static std::array<std::array<float, kSmallRows>, 4> values;
  static const OwnedDataset dataset = [] {
    for (size_t row = 0; row < kSmallRows; ++row) {
      values[0][row] = row % 7 == 0 ? NAN : static_cast<float>(row * 5 % 11);
      values[1][row] = static_cast<float>(row % 5);
      values[2][row] = static_cast<float>(row % 3);
      values[3][row] = row % 5 < 2 || row % 6 == 2 ? 1 : 0;
    }
    std::vector<RbArray> arrays;
    for (const auto& own : values)
      arrays.push_back({own.data(), kSmallRows, 4, RB_FLOAT32, nullptr});
    const std::array<uint8_t, 6> numbers = {0, 1, 2, 4, 5, 7};
    const RbArray offsets{numbers.data(), numbers.size(), 1, RB_UINT8, nullptr};
    const std::array categories = {
        RbCategories{1, {"abcdefg", 7, 1, RB_UINT8, nullptr}, &offsets},
        RbCategories{2, {numbers.data(), 3, 2, RB_UINT8, nullptr}, nullptr}};
    const std::array names = {"x", "b", "k"};
    const std::array types = {"float", "c", "c"};
    const RbDatasetInfo info{
        &arrays[3],   1, nullptr,           nullptr, 0, nullptr, nullptr, names.data(), 3,
        types.data(), 3, categories.data(), 2};
    RbDataset* made = nullptr;
    Require(RbDatasetCreateDense(arrays.data(), 3, kSmallRows, &info, nullptr, &made) == RB_OK,
            "it is valid");
    return OwnedDataset(made, RbDatasetFree);
  }();
  return dataset.get();
}

const RbDataset* DatasetWithExtras() {
  static const OwnedDataset dataset = [] {
    const std::array<float, 3> sizes = {5, 12, 7};
    const float lower = 1;
    const float upper = 3;
    const RbArray group{sizes.data(), sizes.size(), 4, RB_FLOAT32, nullptr};
    const std::array bounds = {RbArray{&lower, kSmallRows, 0, RB_FLOAT32, nullptr},
                               RbArray{&upper, kSmallRows, 0, RB_FLOAT32, nullptr}};
    const RbDatasetExtras extras{nullptr, &group, &bounds.front(), &bounds.back(), &group};
    RbDataset* made = nullptr;
    Require(RbDatasetExtend(SmallDataset(), &extras, &made) == RB_OK, "it is valid");
    return OwnedDataset(made, RbDatasetFree);
  }();
  return dataset.get();
}

const RbDataset* WideDataset() {
  static constexpr std::array<float, 4> kValues = {0, 1, 1, 0};
  static const OwnedDataset dataset = [] {
    const std::vector columns(257, RbArray{kValues.data(), kValues.size(), 4, RB_FLOAT32, nullptr});
    RbDatasetInfo info{};
    info.labels = columns.data();
    info.label_count = 1;
    RbDataset* made = nullptr;
    Require(RbDatasetCreateDense(columns.data(), columns.size(), kValues.size(), &info, nullptr,
                                 &made) == RB_OK,
            "it is valid");
    return OwnedDataset(made, RbDatasetFree);
  }();
  return dataset.get();
}

std::optional<std::string> Train(const RbDataset* dataset, const ParamTexts& texts,
                                 const std::string& earlier) {
  std::vector<RbParam> params;
  for (const auto& [name, text] : texts) params.push_back({name.c_str(), text.c_str()});
  const RbParam one_thread{"nthread", "1"};
  const RbTrainerOptions options{earlier.empty() ? nullptr : earlier.data(), earlier.size(),
                                 &one_thread, 1, 0};
  const Deadline deadline;
  RbTrainer* trainer = nullptr;
  if (!Succeeds(RbTrainerCreate(dataset, params.data(), params.size(), &options, &deadline.hooks,
                                &trainer))) {
    return std::nullopt;
  }
  const std::unique_ptr<RbTrainer, decltype(&RbTrainerFree)> owner(trainer, RbTrainerFree);
  if (!BoostAndEvaluate(trainer, dataset)) return std::nullopt;
  const char* bytes = nullptr;
  size_t size = 0;
  Require(RbTrainerSaveModel(trainer, &bytes, &size) == RB_OK, "a trained model can be saved");
  std::string model(bytes, size);
  Require(DigestOf(model).has_value(), "a saved model can be read");
  return model;
}

std::optional<std::string> DigestOf(const std::string& model) {
  // Without a string's spare room, in which a read past the end would go unseen.
  const std::vector<char> exact(model.begin(), model.end());
  std::array<char, RB_DIGEST_SIZE> digest{};
  if (!Succeeds(RbModelDigest(exact.data(), exact.size(), digest.data()))) return std::nullopt;
  return digest.data();
}

std::optional<std::string> Verify(const RbDataset* dataset, const std::string& model) {
  const RbParam one_thread{"nthread", "1"};
  const RbVerifyOptions options{&one_thread, 1, nullptr, 0, nullptr, nullptr, nullptr};
  const Deadline deadline;
  const char* report = nullptr;
  if (!Succeeds(RbModelVerify(model.data(), model.size(), &dataset, 1, &options, &deadline.hooks,
                              &report))) {
    return std::nullopt;
  }
  return report;
}

}  // namespace reproboost::fuzz
