#include "src/backend/cuda/cuda_predictor.h"

#include <variant>

#include "src/backend/cuda/device_margins.h"
#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void StoreTileKernel(DeviceDenseTile tile, size_t all_rows, float* values) {
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    values[i / tile.rows.size() * all_rows + tile.rows.begin + i % tile.rows.size()] =
        tile.values[i];
  }
}

template <typename View>
__global__ void AddTreeKernel(const FlatNode* nodes, const float* codes, View view, size_t rows,
                              float* margins) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    margins[row] += LeafValue(nodes, codes, view, row);
  }
}

class CudaPredictor final : public DeviceMargins<Predictor> {
 public:
  CudaPredictor(const Device& device, const Dataset& dataset, size_t outputs)
      : DeviceMargins(device, dataset, outputs) {
    if (dataset.is_sparse()) {
      const SparseTile all = ReadAllEntries(dataset, device.context());
      view_ = SparseValuesView{offsets_.Upload(all.offsets), columns_.Upload(all.columns),
                               values_.Upload(all.values)};
      return;
    }
    view_ = DenseValuesView{values_.EnsureSize(rows() * dataset.columns()), rows()};
    ForEachDenseTile(
        device, dataset, {0, dataset.columns()},
        [&](const DeviceDenseTile& tile) {
          device.Launch(StoreTileKernel, device.ThreadEach(tile.size), tile, rows(),
                        values_.data());
        },
        WeightlessRows::kShow);
  }

  void AddTree(const FlatTree& tree) override {
    const Device::Scope scope(device());
    std::visit(
        [&](auto view) {
          device().Launch(AddTreeKernel<decltype(view)>, device().ThreadEach(rows()),
                          nodes_.Upload(tree.nodes), codes_.Upload(tree.codes), view, rows(),
                          margins(tree.output));
        },
        view_);
  }

 private:
  DeviceBuffer<size_t> offsets_;
  DeviceBuffer<uint32_t> columns_;
  DeviceBuffer<float> values_;
  std::variant<DenseValuesView, SparseValuesView> view_;
  DeviceBuffer<FlatNode> nodes_;
  DeviceBuffer<float> codes_;
};

}  // namespace

std::unique_ptr<Predictor> MakePredictor(const Device& device, const Dataset& dataset,
                                         size_t outputs) {
  return std::make_unique<CudaPredictor>(device, dataset, outputs);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
