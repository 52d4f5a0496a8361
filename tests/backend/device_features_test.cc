// Features that already lie on the device.
#include <cmath>
#include <utility>

#include "src/backend/cpu/cpu_backend.h"
#include "src/boost/evaluator.h"
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/table_stages.h"
#include "src/sketch/merged_values.h"
#include "tests/backend/device_copy.h"
#include "tests/support/backend_test.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

// Counts the passes that go through the host.
class Watched final : public BatchSource {
 public:
  explicit Watched(DeviceCopy copy) : copy_(std::move(copy)) {}

  const DeviceMatrix* on_device() const override { return copy_.features->on_device(); }
  std::optional<Census> CountInPlace(const ReadRules& rules) const override {
    return copy_.features->CountInPlace(rules);
  }
  bool SurveyInPlace(const ReadRules& rules, ResidualSurvey& survey) const override {
    return copy_.features->SurveyInPlace(rules, survey);
  }
  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    ++host_passes_;
    copy_.features->ForEach(visit);
  }
  int host_passes() const { return host_passes_; }

 private:
  DeviceCopy copy_;
  mutable int host_passes_ = 0;
};

class DeviceFeatures : public BackendTest {
 protected:
  Dataset OnDevice(const Table& table) {
    constexpr double kMarker = -12345;
    std::vector<double> cells;
    for (size_t row = 0; row < table.rows(); ++row) {
      for (const std::vector<float>& column : table.columns) {
        cells.push_back(std::isnan(column[row]) && row % 2 == 0 ? kMarker : column[row]);
      }
    }
    const auto copy = GetParam() == "cuda" ? gpu::CopyToDevice : emulated_gpu::CopyToDevice;
    features_ = std::make_shared<Watched>(copy(cells, table.columns.size()));
    DatasetInputs inputs{features_, kMarker, {.types = table.FeatureTypes()}, {}};
    inputs.rows.labels = {ArrayView::Of(table.labels)};
    if (!table.weights.empty()) inputs.rows.weights = ArrayView::Of(table.weights);
    return {std::move(inputs), context_};
  }

  std::shared_ptr<Watched> features_;
};
INSTANTIATE_TEST_SUITE_P(On, DeviceFeatures, testing::Values("cuda-emulated", "cuda"),
                         BackendTestName);

TEST_P(DeviceFeatures, ValuesThatFloat32MergesAreFoundWithoutTheHost) {
  std::vector<double> cells;
  std::vector<float> weights;
  for (int row = 0; row < 700; ++row) {
    // Tenths; seconds; two values, of which one has no weight; and one tiny value among zeros.
    cells.insert(cells.end(),
                 {row % 9 / 10.0, 1.7e9 + row % 50, 1 + 1e-8 * (row % 2), row == 699 ? 1e-300 : 0});
    weights.push_back(static_cast<float>(row % 2));
  }
  const auto copy = GetParam() == "cuda" ? gpu::CopyToDevice : emulated_gpu::CopyToDevice;
  const auto features = std::make_shared<Watched>(copy(cells, 4));
  DatasetInputs inputs{.features = features, .schema = {}, .rows = {}};
  inputs.rows.weights = ArrayView::Of(weights);
  const Dataset dataset(std::move(inputs), context_);

  std::vector<std::string> said;
  const Context listening(1, {nullptr, [&](const std::string& text) { said.push_back(text); }});
  WarnOfMergedValues(dataset, ComputeCuts(dataset, 256, *backend_), 256, listening);
  EXPECT_THAT(said, testing::ElementsAre(
                        testing::HasSubstr("bins for column 1 (1 left), column 3 (1 left);")));
  EXPECT_EQ(features->host_passes(), 0);
}

TEST_P(DeviceFeatures, AreCountedSampledResumedAndEvaluatedWithoutTheHost) {
  for (const char* name : {"categories", "sampled", "sparse"}) {
    SCOPED_TRACE(name);
    const Problem problem(ConfigurationNamed(name));
    const Dataset dataset = OnDevice(problem.table);
    EXPECT_EQ(ComputeCuts(dataset, problem.params.max_bin, *backend_), problem.cuts);
    Trainer trainer(problem.params, dataset, *backend_, context_, GradientSource::kObjective,
                    reference::Train(problem.table, problem.params, problem.rounds - 1));
    trainer.BoostRound();
    EXPECT_EQ(trainer.model().trees, problem.ReferenceModel().trees);
    EXPECT_EQ(Evaluator(trainer, dataset).Scores(),
              ExpectedEvaluation(problem).Values(problem.params.metrics.front().name));
    const Dataset on_host = MakeDataset(problem.table, context_);
    const Fingerprints expected =
        Fingerprint(on_host, FeatureOrder::kPosition, *backend_, context_);
    EXPECT_EQ(trainer.run().data.table, expected.table);
    EXPECT_EQ(trainer.run().data.columns, expected.columns);
    EXPECT_EQ(features_->host_passes(), 0);
  }
}

TEST_P(DeviceFeatures, AreCopiedForTheCpu) {
  const Problem problem(ConfigurationNamed("categories"));
  const Dataset dataset = OnDevice(problem.table);
  const auto host = cpu::MakeBackend(context_);
  Trainer trainer(problem.params, dataset, *host, context_);
  for (size_t round = 0; round < problem.rounds; ++round) trainer.BoostRound();
  EXPECT_EQ(trainer.model().trees, problem.ReferenceModel().trees);
  EXPECT_GT(features_->host_passes(), 0);
}

TEST_P(DeviceFeatures, BadValuesAreNamed) {
  Table table = ConfigurationNamed("categories").GenerateTable();
  table.columns[4][1499] = -INFINITY;
  EXPECT_THAT([&] { OnDevice(table); }, FailsWith("column 4, row 1499: value is infinite"));
  table.columns[4][1499] = 0;
  table.columns[1][900] = 2.5F;
  EXPECT_THAT([&] { OnDevice(table); }, FailsWith("column 1, row 900: 2.5 is not a category code"));
}

}  // namespace
}  // namespace reproboost
