#include "src/backend/cuda/cuda_backend.h"

#include <optional>
#include <utility>
#include <vector>
#include "src/backend/cuda/cuda_value_table.h"
#include "src/backend/cuda/cuda_workspace.h"
#include "src/backend/cuda/device_labels.h"
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/row_hashes.h"
#include "src/backend/cuda/row_passes.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void ProbeKernel(Probe probe, float* values, size_t count) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    values[i] = EvaluateProbe(probe, values[i]);
  }
}

// Bins each group of columns as soon as its cuts are known, so that its values go up only once.
class BinningSorter final : public ColumnSorter {
 public:
  BinningSorter(const Device& device, GroupLimits limits, const RowView& rows, ColumnCodes& codes)
      : device_(device), limits_(limits), rows_(rows), codes_(codes) {}

  GroupLimits Limits() const override { return limits_; }

  std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) override {
    return SortColumns(device_, keys_.emplace(CollectColumns(device_, dataset, rows_, columns)));
  }

  void NoteCuts(Range columns, const Cuts& cuts) override {
    if (keys_) codes_.Add(columns, cuts, *keys_);
    keys_.reset();
  }

 private:
  const Device& device_;
  GroupLimits limits_;
  RowView rows_;
  ColumnCodes& codes_;
  std::optional<ColumnKeys> keys_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Context& context, int ordinal, const LaunchGeometry& geometry)
      : device_(context, ordinal, geometry) {}

  std::string Implementation() const override { return device_.implementation(); }

  std::vector<float> Evaluate(Probe probe, std::span<const float> inputs) override {
    const Device::Scope scope(device_);
    DeviceBuffer<float> values(device_);
    device_.Launch("evaluate a probe", ProbeKernel, device_.ThreadEach(inputs.size()), probe,
                   values.Upload(inputs), inputs.size());
    return values.Download(inputs.size());
  }

  ExactSum Sum(const ArrayView& values) override {
    const Device::Scope scope(device_);
    const Range all{0, values.size};
    const size_t chunk_size = device_.geometry().upload_values;
    DeviceBuffer<double> terms(device_);
    DeviceBuffer<ExactSum::Words> words(device_);
    ExactSum total;
    for (size_t index = 0; index < all.ChunkCount(chunk_size); ++index) {
      device_.context().Poll();
      const Range chunk = all.Chunk(chunk_size, index);
      device_.FillIn(chunk.size(), terms.EnsureSize(chunk.size()), [&](double* staged) {
        values.CopyTo(chunk.begin, std::span(staged, chunk.size()));
      });
      total.Merge(
          SumTerms(device_, "sum values", chunk.size(), ArrayTerms<double>{terms.data()}, words)
              .words());
    }
    return total;
  }

  // A value takes a key and a weight as it comes, again when sorted, and again inside the sort.
  GroupLimits Limits() const override {
    return {1, device_.PageBytes() / (3 * (sizeof(uint32_t) + sizeof(uint64_t)))};
  }

  std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) override {
    const Device::Scope scope(device_);
    return SortColumns(device_, CollectColumns(device_, dataset, *rows_.Of(dataset), columns));
  }

  // Features on the host are cheaper to hash there than to copy again. Queries are there too.
  Fingerprints Fingerprint(const Dataset& dataset, std::span<const uint32_t> ranks) override {
    if (dataset.on_device() == nullptr || dataset.queries() != nullptr) {
      return FingerprintOnHost(dataset, ranks, device_.context());
    }
    const Device::Scope scope(device_);
    return FingerprintOn(device_, dataset, *rows_.Of(dataset), ranks);
  }

  std::unique_ptr<LabelPasses> PassesOver(const RowData& data) override {
    const Device::Scope scope(device_);
    return MakeLabelPasses(device_, data, rows_.Of(data));
  }

  std::vector<float> Predict(const Dataset& dataset, std::span<const FlatTree> trees,
                             std::span<const float> intercepts) override {
    const std::unique_ptr<ValueTable> table = LoadValues(dataset, intercepts.size());
    for (size_t output = 0; output < intercepts.size(); ++output) {
      dataset.margin_columns() != 0 ? table->UseBaseMargins(output)
                                    : table->FillMargins(output, intercepts[output]);
    }
    table->AddTrees(trees);
    const Device::Scope scope(device_);
    return device_.Download(table->MarginsInPlace(), intercepts.size() * dataset.rows());
  }

  std::unique_ptr<ValueTable> LoadValues(const Dataset& dataset, size_t outputs) override {
    const Device::Scope scope(device_);
    return MakeValueTable(device_, dataset, rows_.Of(dataset), outputs);
  }

  std::unique_ptr<Workspace> Bin(const Dataset& dataset, const Cuts& cuts,
                                 size_t outputs) override {
    const Device::Scope scope(device_);
    return MakeWorkspace(device_, dataset, rows_.Of(dataset), cuts, {device_, dataset}, outputs);
  }

  std::unique_ptr<Workspace> CutAndBin(const Dataset& dataset, size_t max_bin, size_t outputs,
                                       Cuts& cuts) override {
    const Device::Scope scope(device_);
    const ResidentRows rows = rows_.Of(dataset);
    ColumnCodes codes(device_, dataset);
    BinningSorter sorter(device_, Limits(), *rows, codes);
    cuts = ComputeCuts(dataset, max_bin, sorter);
    return MakeWorkspace(device_, dataset, rows, cuts, std::move(codes), outputs);
  }

  std::unique_ptr<QueryRanker> RankerOf(QueryTable table) override {
    const Device::Scope scope(device_);
    return MakeRanker(device_, std::move(table));
  }

  std::unique_ptr<RiskSets> RiskSetsOf(const RowData& data) override {
    const Device::Scope scope(device_);
    return MakeRiskSets(device_, data, rows_.Of(data));
  }

  std::unique_ptr<GradientEditor> MakeEditor() override {
    const Device::Scope scope(device_);
    return MakeGradientEditor(device_);
  }

 private:
  Device device_;
  RowCache rows_{device_};
};

}  // namespace

std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry) {
  return std::make_unique<CudaBackend>(context, ordinal, geometry);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
