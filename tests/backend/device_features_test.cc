// Features and labels that already lie on the device.
#include <array>
#include <cmath>
#include <numeric>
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

// These two count what goes through the host.
class WatchedFeatures final : public BatchSource {
 public:
  WatchedFeatures(std::shared_ptr<const BatchSource> inner, int& copies)
      : inner_(std::move(inner)), copies_(copies) {}

  const DeviceMatrix* on_device() const override { return inner_->on_device(); }
  std::optional<Census> CountInPlace(const ReadRules& rules, const RowData& rows) const override {
    return inner_->CountInPlace(rules, rows);
  }
  bool SurveyInPlace(const ReadRules& rules, const RowData& rows,
                     ResidualSurvey& survey) const override {
    return inner_->SurveyInPlace(rules, rows, survey);
  }
  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    ++copies_;
    inner_->ForEach(visit);
  }

 private:
  std::shared_ptr<const BatchSource> inner_;
  int& copies_;
};

class WatchedRows final : public DeviceRows {
 public:
  WatchedRows(std::shared_ptr<const DeviceRows> inner, int& copies)
      : inner_(std::move(inner)), copies_(copies) {}

  int ordinal() const override { return inner_->ordinal(); }
  RowView view() const override { return inner_->view(); }
  std::optional<WeightSummary> summary() const override { return inner_->summary(); }
  RowValues CopyToHost() const override {
    ++copies_;
    return inner_->CopyToHost();
  }

 private:
  std::shared_ptr<const DeviceRows> inner_;
  int& copies_;
};

class DeviceFeatures : public BackendTest {
 protected:
  Dataset OnDevice(const std::vector<std::vector<double>>& columns, DatasetInputs inputs) {
    DenseBatch batch{columns.front().size(), {}};
    for (const std::vector<double>& column : columns)
      batch.columns.push_back(ArrayView::Of(column));
    memory_ =
        (GetParam() == "cuda" ? gpu::MoveToDevice : emulated_gpu::MoveToDevice)(batch, inputs);
    inputs.features = std::make_shared<WatchedFeatures>(inputs.features, host_copies_);
    inputs.rows.on_device = std::make_shared<WatchedRows>(inputs.rows.on_device, host_copies_);
    return {std::move(inputs), context_};
  }

  Dataset OnDevice(const Table& table, RowInputs rows = {}) {
    constexpr double kMarker = -12345;
    std::vector<std::vector<double>> columns;
    for (const std::vector<float>& column : table.columns) {
      std::vector<double>& own = columns.emplace_back(column.begin(), column.end());
      for (size_t row = 0; row < own.size(); row += 2)
        own[row] = std::isnan(own[row]) ? kMarker : own[row];
    }
    rows.labels = {ArrayView::Of(table.labels)};
    if (!table.weights.empty()) rows.weights = ArrayView::Of(table.weights);
    return OnDevice(columns, {nullptr, kMarker, {.types = table.FeatureTypes()}, rows});
  }

  std::shared_ptr<void> memory_;
  int host_copies_ = 0;
};
INSTANTIATE_TEST_SUITE_P(On, DeviceFeatures, testing::Values("cuda-emulated", "cuda"),
                         BackendTestName);

TEST_P(DeviceFeatures, ValuesThatFloat32MergesAreFoundWithoutTheHost) {
  std::vector<std::vector<double>> columns(4);
  std::vector<float> weights;
  for (int row = 0; row < 700; ++row) {
    // Tenths; seconds; two values, of which one has no weight; and one tiny value among zeros.
    const std::array cells = {row % 9 / 10.0, 1.7e9 + row % 50, 1 + 1e-8 * (row % 2),
                              row == 699 ? 1e-300 : 0};
    for (size_t column = 0; column < cells.size(); ++column)
      columns[column].push_back(cells[column]);
    weights.push_back(static_cast<float>(row % 2));
  }
  DatasetInputs inputs;
  inputs.rows.weights = ArrayView::Of(weights);
  const Dataset dataset = OnDevice(columns, inputs);

  std::vector<std::string> said;
  const Context listening(1, {nullptr, [&](const std::string& text) { said.push_back(text); }});
  WarnOfMergedValues(dataset, ComputeCuts(dataset, 256, *backend_), 256, listening);
  EXPECT_THAT(said, testing::ElementsAre(
                        testing::HasSubstr("bins for column 1 (1 left), column 3 (1 left);")));
  EXPECT_EQ(host_copies_, 0);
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
    const Fingerprints expected = Fingerprint(on_host, FeatureOrder::kPosition, *backend_);
    EXPECT_EQ(trainer.run().data.table, expected.table);
    EXPECT_EQ(trainer.run().data.columns, expected.columns);
    EXPECT_EQ(host_copies_, 0);
  }
}

TEST_P(DeviceFeatures, EveryKindOfInterceptAndMetricIsFoundWithoutTheHost) {
  for (const char* name : {"u8", "poisson", "huber", "absolute", "quantiles", "imbalanced"}) {
    SCOPED_TRACE(name);
    const Problem problem(ConfigurationNamed(name));
    const Dataset dataset = OnDevice(problem.table);
    Trainer trainer(problem.params, dataset, *backend_, context_);
    for (size_t round = 0; round < problem.rounds; ++round) trainer.BoostRound();
    EXPECT_EQ(trainer.model().base_score, problem.ReferenceModel().base_score);
    EXPECT_EQ(trainer.model().trees, problem.ReferenceModel().trees);
    EXPECT_EQ(host_copies_, 0);
  }
}

TEST_P(DeviceFeatures, IdsBaseMarginsAndAreasGiveTheHostsBitsWithoutTheHost) {
  Table table = ConfigurationNamed("categories").GenerateTable();
  for (float& label : table.labels) label = std::clamp(label / 4, 0.0F, 1.0F);  // Some are soft.
  std::vector<int32_t> ids(table.rows());
  std::iota(ids.begin(), ids.end(), -700);
  const std::vector<double> margins(table.weights.rbegin(), table.weights.rend());
  const RowInputs extras{{}, {}, {ArrayView::Of(margins)}, ArrayView::Of(ids)};
  const Params params = ParseParams({{"objective", "binary:logistic"},
                                     {"max_depth", "3"},
                                     {"subsample", "0.5"},
                                     {"eval_metric", "auc"},
                                     {"eval_metric", "aucpr"}});
  const auto results = [&](const Dataset& dataset, Backend& backend) {
    Trainer trainer(params, dataset, backend, context_);
    trainer.BoostRound();
    return std::tuple(trainer.model().trees, Evaluator(trainer, dataset).Scores(),
                      trainer.run().data.table);
  };
  DatasetInputs on_host{
      PackedFeatures(table, {}), kMissing, {.types = table.FeatureTypes()}, extras};
  on_host.rows.labels = {ArrayView::Of(table.labels)};
  on_host.rows.weights = ArrayView::Of(table.weights);
  EXPECT_EQ(results(OnDevice(table, extras), *backend_),
            results({on_host, context_}, *cpu::MakeBackend(context_)));
  EXPECT_EQ(host_copies_, 0);
}

TEST_P(DeviceFeatures, BadLabelsWeightsAndIdsAreNamed) {
  const Table good{{{1, 2, 3}}, {0, 1, 1}, {1, 0, 1}};
  const auto with_ids = [&](const std::vector<int64_t>& ids) {
    OnDevice(good, {{}, {}, {}, ArrayView::Of(ids)});
  };
  with_ids({4, 4, 5});  // A row of weight zero is absent.
  EXPECT_THAT([&] { with_ids({4, 5, 4}); }, FailsWith("rows 0 and 2 have the same row_id"));
  EXPECT_THAT([&] { with_ids({4, 5}); }, FailsWith("row_id has 2 values"));
  EXPECT_THAT([&] { OnDevice({good.columns, {0, kMissing, 1}}); },
              FailsWith("row 1: label is NaN"));
  EXPECT_THAT([&] { OnDevice({good.columns, good.labels, {1, 1, -2}}); },
              FailsWith("row 2: weight -2 is negative"));
  const Dataset twos = OnDevice({good.columns, {0, 2, 1}});
  EXPECT_THAT(
      [&] { Trainer(ParseParams({{"objective", "binary:logistic"}}), twos, *backend_, context_); },
      FailsWith("row 1: label 2 is out of range"));
}

TEST_P(DeviceFeatures, AreCopiedForTheCpu) {
  const Problem problem(ConfigurationNamed("categories"));
  const Dataset dataset = OnDevice(problem.table);
  const auto host = cpu::MakeBackend(context_);
  Trainer trainer(problem.params, dataset, *host, context_);
  for (size_t round = 0; round < problem.rounds; ++round) trainer.BoostRound();
  EXPECT_EQ(trainer.model().trees, problem.ReferenceModel().trees);
  EXPECT_GT(host_copies_, 0);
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
