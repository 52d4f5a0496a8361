#include "src/boost/known_answers.h"

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "src/boost/trainer.h"
#include "src/model/digest.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

constexpr size_t kRows = 160;
constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

struct KnownProbe {
  std::string_view name;
  Probe probe;
  float input;
  float output;
};

constexpr auto kKnownProbes = std::to_array<KnownProbe>({
    {"x * x - 1, which must not be fused", Probe::kSquareMinusOne, 0x1.001p0F, 0x1p-11F},
    {"1 / 3", Probe::kReciprocal, 3, 0x1.555556p-2F},
    {"a denormal quotient", Probe::kReciprocal, 0x1p127F, 0x1p-127F},
    {"a denormal divisor", Probe::kReciprocal, 0x1p-127F, 0x1p127F},
    {"exp(1)", Probe::kExp, 1, 0x1.5bf0a8p1F},
    {"log(10)", Probe::kLog, 10, 0x1.26bb1cp1F},
});

template <typename ValueOf>
std::vector<float> Column(ValueOf value_of) {
  std::vector<float> values(kRows);
  for (size_t row = 0; row < kRows; ++row) {
    values[row] = static_cast<float>(value_of(static_cast<int>(row)));
  }
  return values;
}

std::string Train(const KnownModel& known, Backend& backend, const Context& context) {
  DenseBatch batch{kRows, {}};
  for (const std::vector<float>& column : known.columns) {
    batch.columns.push_back(ArrayView::Of(column));
  }
  DatasetInputs inputs;
  inputs.features = std::make_shared<ResidentBatches>(std::vector<Batch>{batch});
  inputs.rows.labels = {ArrayView::Of(known.labels)};
  if (!known.weights.empty()) inputs.rows.weights = ArrayView::Of(known.weights);
  const Dataset dataset(std::move(inputs), context);
  Trainer trainer(ParseParams(known.params), dataset, backend, context);
  for (size_t round = 0; round < KnownModel::kRounds; ++round) trainer.BoostRound();
  return Digest(trainer.model());
}

}  // namespace

std::vector<KnownModel> KnownModels() {
  const auto scattered = Column([](int row) { return (row * 37 % 101 - 50) / 7.0; });
  const auto gapped = Column([](int row) { return row % 5 == 0 ? kMissing : row * 11 % 13 + 0.5; });
  const auto rare = [](int period) {
    return Column([=](int row) { return row % period == 0 ? row * 7 % 23 + 0.5 : kMissing; });
  };
  return {
      {"a dense logistic model",
       {{"objective", "binary:logistic"}, {"max_depth", "3"}, {"max_bin", "40"}},
       {scattered, gapped},
       Column([](int row) { return row * 37 % 101 + row * 11 % 13 * 4 > 70; }),
       {},
       "3d6defe96c7d2fed9304d3b3011697dc94b178cc16c10ff7650a275e5b00cb8e"},
      {"a sparse regression with weights and two limbs",
       {{"max_depth", "2"}, {"max_bin", "8"}, {"base_score", "0"}},
       {rare(4), rare(5), rare(7)},
       Column([](int row) { return row == 8 ? 1e7 : row * 7 % 23 / 3.0; }),
       Column([](int row) { return row % 9 / 4.0; }),
       "2ffe53d37918f86124362717e966fa303c6ac977d35a2d7291133c960f64a3c2"},
  };
}

void RequireKnownAnswers(Backend& backend, const Context& context) {
  const auto require = [&](bool is_right, std::string_view name) {
    if (is_right) return;
    Fail(ErrorKind::kDevice, backend.Implementation(),
         " is refused: it gives the wrong answer for ", name,
         ", so the build or the device is faulty; reproboost-check tells more");
  };
  for (const KnownProbe& known : kKnownProbes) {
    const float output = backend.Evaluate(known.probe, std::span(&known.input, 1)).front();
    require(BitCast<uint32_t>(output) == BitCast<uint32_t>(known.output), known.name);
  }
  constexpr std::array kTerms = {1e300, 1.0, -1e300, 0x1p-53, 0x1p-1074};
  require(backend.Sum(ArrayView::Of(kTerms)).Round() == 1 + 0x1p-52, "an exact sum");
  for (const KnownModel& known : KnownModels()) {
    require(Train(known, backend, context) == known.digest, known.name);
  }
}

}  // namespace reproboost
