#include "src/backend/cuda/cuda_workspace.h"

#include <algorithm>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/gradients.h"
#include "src/backend/cuda/histograms.h"
#include "src/backend/cuda/row_order.h"
#include "src/backend/cuda/split_search.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// Each call selects the device anew, as the caller may use others, or other threads, in between.
class CudaWorkspace final : public Workspace {
 public:
  CudaWorkspace(const Device& device, const Dataset& dataset, const Cuts& cuts, size_t outputs)
      : device_(device),
        table_(device, dataset, cuts),
        gradients_(device, dataset, outputs),
        order_(device, dataset.rows()),
        histograms_(device, table_),
        search_(device, table_) {}

  const BinLayout& layout() const override { return table_.layout(); }

  void SetMargins(size_t output, std::span<const float> margins) override {
    const Device::Scope scope(device_);
    DeviceBuffer<float>::CopyToDevice(margins, gradients_.margins(output));
  }

  void ComputeGradients(const Loss& loss) override {
    const Device::Scope scope(device_);
    gradients_.Compute(loss);
  }

  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    const Device::Scope scope(device_);
    DeviceBuffer<float>::CopyToDevice(g, gradients_.g(output));
    DeviceBuffer<float>::CopyToDevice(h, gradients_.h(output));
  }

  ExponentVotes CountExponents(size_t output) override {
    const Device::Scope scope(device_);
    return gradients_.CountExponents(output);
  }

  GradientSum StartTree(size_t output, const Grid& grid) override {
    const Device::Scope scope(device_);
    grid_ = grid;
    order_.Reset();
    histograms_.StartTree(grid);
    return gradients_.Round(output, grid);
  }

  void AddLeaves(size_t output, std::span<const LeafRows> leaves) override {
    const Device::Scope scope(device_);
    order_.AddLeaves(leaves, gradients_.margins(output));
  }

  void BuildHistograms(std::span<const HistogramBuild> builds) override {
    const Device::Scope scope(device_);
    histograms_.Build(builds, order_, gradients_.limbs());
  }

  void SubtractHistograms(std::span<const HistogramSubtraction> subtractions) override {
    const Device::Scope scope(device_);
    histograms_.Subtract(subtractions);
  }

  std::vector<Split> BestSplits(std::span<const SplitQuery> queries,
                                const SplitParams& params) override {
    const Device::Scope scope(device_);
    return search_.Run(queries, histograms_, grid_, params);
  }

  std::vector<RowIndex> Partition(std::span<const NodePartition> nodes) override {
    const Device::Scope scope(device_);
    return order_.Partition(nodes, table_);
  }

  std::vector<BinIndex> ReadCodes(size_t column) override {
    const Device::Scope scope(device_);
    return table_.ReadCodes(column);
  }

  std::vector<float> ReadMargins(size_t output) override {
    const Device::Scope scope(device_);
    return Download(gradients_.margins(output), order_.size());
  }

  std::vector<GradientPair> ReadGradients(size_t output) override {
    const Device::Scope scope(device_);
    const std::vector<float> g = Download(gradients_.g(output), order_.size());
    const std::vector<float> h = Download(gradients_.h(output), order_.size());
    std::vector<GradientPair> pairs(g.size());
    for (size_t row = 0; row < pairs.size(); ++row) pairs[row] = {g[row], h[row]};
    return pairs;
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    const Device::Scope scope(device_);
    return Download(histograms_.At(histogram), histograms_.length());
  }

  std::vector<RowIndex> ReadRowOrder() override {
    const Device::Scope scope(device_);
    return Download(order_.rows(), order_.size());
  }

 private:
  const Device& device_;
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
