#include "src/backend/cuda/cuda_workspace.h"

#include <array>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/device_margins.h"
#include "src/backend/cuda/gradients.h"
#include "src/backend/cuda/histograms.h"
#include "src/backend/cuda/row_order.h"
#include "src/backend/cuda/split_search.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

class CudaWorkspace final : public DeviceMargins<Workspace> {
 public:
  CudaWorkspace(const Device& device, const Dataset& dataset, const Cuts& cuts, size_t outputs)
      : DeviceMargins(device, dataset, outputs),
        workers_(dataset.workers()),
        table_(device, dataset, cuts),
        gradients_(device, dataset.rows(), outputs),
        order_(device, dataset.rows()),
        histograms_(device, table_, workers_),
        search_(device, table_) {}

  const BinLayout& layout() const override { return table_.layout(); }

  void SetColumnPolicies(std::span<const ColumnPolicy> policies) override {
    const Device::Scope scope(device());
    search_.SetPolicies(policies);
  }

  void SetRowKeys(std::span<const uint64_t> keys) override {
    const Device::Scope scope(device());
    gradients_.SetRowKeys(keys);
  }

  void ComputeGradients(const Loss& loss, size_t output, size_t target) override {
    const Device::Scope scope(device());
    gradients_.Compute(loss, {rows(), margins(output), labels(target), weights(),
                              gradients_.g(output), gradients_.h(output)});
  }

  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    const Device::Scope scope(device());
    DeviceBuffer<float>::CopyToDevice(g, gradients_.g(output));
    DeviceBuffer<float>::CopyToDevice(h, gradients_.h(output));
  }

  ExponentVotes CountExponents(size_t output) override {
    const Device::Scope scope(device());
    return gradients_.CountExponents(output);
  }

  GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) override {
    const Device::Scope scope(device());
    grid_ = grid;
    order_.Reset();
    histograms_.StartTree(grid);
    return gradients_.Round(output, grid, sample);
  }

  void AddLeaves(size_t output, std::span<const LeafRows> leaves) override {
    const Device::Scope scope(device());
    order_.AddLeaves(leaves, margins(output));
  }

  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) override {
    const Device::Scope scope(device());
    const std::array tasks = {HistogramTask{{0, rows()}, 0}};
    histograms_.Build(tasks, {&root, 1}, order_, gradients_.limbs());
    return search_.Run({&root, 1}, histograms_, grid_, params).front();
  }

  LevelResult SplitLevel(const Level& level, const SplitParams& params) override {
    const Device::Scope scope(device());
    LevelResult result{order_.Partition(level.parents, table_)};
    if (level.children.empty()) return result;
    histograms_.Build(TasksFor(level, result.left_rows, workers_), level.children, order_,
                      gradients_.limbs());
    result.splits = search_.Run(level.children, histograms_, grid_, params);
    return result;
  }

  std::vector<BinIndex> ReadCodes(size_t column) override {
    const Device::Scope scope(device());
    return table_.ReadCodes(column);
  }

  RowGradients ReadGradients(size_t output) override {
    const Device::Scope scope(device());
    return {Download(gradients_.g(output), rows()), Download(gradients_.h(output), rows())};
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    const Device::Scope scope(device());
    return histograms_.Read(histogram);
  }

  std::vector<RowIndex> ReadRowOrder() override {
    const Device::Scope scope(device());
    return Download(order_.rows(), order_.size());
  }

 private:
  Workers& workers_;
  Grid grid_;
  BinnedTable table_;
  Gradients gradients_;
  RowOrder order_;
  Histograms histograms_;
  SplitSearch search_;
};

}  // namespace

std::unique_ptr<Workspace> MakeWorkspace(const Device& device, const Dataset& dataset,
                                         const Cuts& cuts, size_t outputs) {
  return std::make_unique<CudaWorkspace>(device, dataset, cuts, outputs);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
