#include "src/backend/cuda/cuda_workspace.h"

#include <utility>
#include <vector>
#include "src/backend/cuda/cuda_explorer.h"
#include "src/backend/cuda/device_gradients.h"
#include "src/backend/cuda/leaves.h"
#include "src/backend/cuda/levels.h"
#include "src/backend/cuda/row_hashes.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

class CudaWorkspace final : public DeviceGradients<Workspace> {
 public:
  CudaWorkspace(const Device& device, const Dataset& dataset, ResidentRows rows, const Cuts& cuts,
                ColumnCodes by_column, size_t outputs)
      : DeviceGradients(device, dataset, std::move(rows), outputs),
        dataset_(dataset),
        kernels_(device, dataset, cuts, std::move(by_column), outputs),
        levels_(kernels_, dataset.workers()),
        leaves_(device, kernels_.table, dataset.rows()) {}

  const BinLayout& layout() const override { return kernels_.table.layout(); }

  void SetColumnPolicies(std::span<const ColumnPolicy> policies) override {
    const Device::Scope scope(device());
    kernels_.search.SetPolicies(policies);
  }

  void MakeRowKeys(std::span<const uint32_t> ranks, QueryOrder order) override {
    const Device::Scope scope(device());
    MakeRowKeysOn(device(), dataset_, data(), ranks, order, gradients().row_keys());
  }

  const uint64_t* RowKeysInPlace() override { return gradients().row_keys().data(); }

  void MixTrees(std::span<const MixedTree> trees, bool restarts) override {
    const Device::Scope scope(device());
    if (restarts) mix().Restart();
    kernels_.table.ForEachPageByColumn([&]<typename Bins>(Range page, Bins bins) {
      mix().Add(trees, page, BinsAsValues<Bins>{bins, kernels_.table.device_columns()});
    });
  }

  GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) override {
    const Device::Scope scope(device());
    return levels_.StartTree(output, {&grid, 1}, sample).front();
  }

  std::vector<GradientSum> StartVectorTree(std::span<const Grid> grids, RowSample sample) override {
    const Device::Scope scope(device());
    return levels_.StartTree(0, grids, sample);
  }

  std::vector<LimbSum> SumByLeaf(const BinnedTree& latest, size_t output, const Grid& grid,
                                 RowSample sample) override {
    const Device::Scope scope(device());
    return leaves_.Sum(latest, gradients(), output, grid, sample);
  }

  void AddTree(size_t output, const BinnedTree& latest) override {
    const Device::Scope scope(device());
    leaves_.AddTo(margins(output), latest);
  }

  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) override {
    const Device::Scope scope(device());
    return levels_.SearchRoot(root, params);
  }

  LevelResult SplitLevel(const Level& level, const SplitParams& params) override {
    const Device::Scope scope(device());
    return levels_.SplitLevel(level, params);
  }

  std::unique_ptr<TreeExplorer> MakeExplorer(const std::optional<Interactions>& groups) override {
    if (!dataset_.workers().is_alone() || !device().geometry().explores_trees) return nullptr;
    const Device::Scope scope(device());
    return MakeDeviceExplorer(kernels_, groups);
  }

  std::vector<BinIndex> ReadCodes(size_t column) override {
    const Device::Scope scope(device());
    return kernels_.table.ReadCodes(column);
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    const Device::Scope scope(device());
    return levels_.ReadHistogram(histogram);
  }

  std::vector<RowIndex> ReadRowOrder(size_t depth) override {
    const Device::Scope scope(device());
    return device().Download(kernels_.order.view().At(depth), rows());
  }

  std::vector<uint32_t> ReadLeaves(const BinnedTree& latest) override {
    const Device::Scope scope(device());
    return leaves_.OfEachRow(latest);
  }

 private:
  Gradients& gradients() override { return kernels_.gradients; }

  const Dataset& dataset_;
  TreeKernels kernels_;
  Levels levels_;
  Leaves leaves_;
};

}  // namespace

std::unique_ptr<Workspace> MakeWorkspace(const Device& device, const Dataset& dataset,
                                         ResidentRows rows, const Cuts& cuts, ColumnCodes by_column,
                                         size_t outputs) {
  return std::make_unique<CudaWorkspace>(device, dataset, std::move(rows), cuts,
                                         std::move(by_column), outputs);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
