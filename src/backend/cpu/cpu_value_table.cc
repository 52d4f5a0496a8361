#include "src/backend/cpu/cpu_value_table.h"

#include <variant>

#include "src/backend/cpu/host_gradients.h"
#include "src/backend/value_entries.h"

namespace reproboost::cpu {
namespace {

class CpuValueTable final : public HostGradients<ValueTable> {
 public:
  CpuValueTable(const Dataset& dataset, size_t outputs, SimdTarget target, const Context& context)
      : HostGradients(dataset, outputs, target, context) {
    if (dataset.is_sparse()) {
      sparse_ = ValueEntries(dataset, context);
      view_ = SparseValuesView{sparse_.offsets.data(), sparse_.entries.data()};
      return;
    }
    dense_ = dataset.storage().Allocate<float>(rows() * dataset.columns());
    view_ = DenseValuesView{dense_.data(), 1, rows()};
    dataset.ForEachBatch(
        [&](const BatchReader& reader) {
          context.ParallelForChunks(reader.rows(), kChunkRows, [&](Range chunk, size_t /*thread*/) {
            reader.ReadDense(chunk, {0, dataset.columns()}, &dense_[chunk.begin], rows());
          });
        },
        WeightlessRows::kShow);
  }

  void AddTrees(std::span<const FlatTree> trees) override {
    context().ParallelForChunks({0, rows()}, kChunkRows, [&](Range chunk, size_t /*thread*/) {
      for (const FlatTree& tree : trees) {
        float* totals = margins(tree.output);
        const auto add = [&](size_t row, uint32_t leaf) {
          if (tree.width == 1) totals[row] += tree.nodes[leaf].value;
          for (size_t k = 0; tree.width > 1 && k < tree.width; ++k) {
            totals[k * rows() + row] += tree.vectors[leaf * tree.width + k];
          }
        };
        std::visit([&](auto view) { ForEachLeaf(tree, view, chunk, add); }, view_);
      }
    });
  }

  void MixTrees(std::span<const MixedTree> trees, bool restarts) override {
    std::visit([&](auto view) { MixOn(view, trees, restarts); }, view_);
  }

  std::vector<LimbSum> SumByLeaf(const FlatTree& tree, const Grid& grid) override {
    const size_t nodes = tree.nodes.size();
    std::vector<std::vector<LimbSum>> by_thread(context().threads());
    context().ParallelForChunks({0, rows()}, kChunkRows, [&](Range chunk, size_t thread) {
      std::vector<LimbSum>& sums = by_thread[thread];
      sums.resize(grid.limbs * nodes);
      const std::vector<size_t> leaves = LeavesOf(tree, chunk);
      std::vector<Limb> limbs(chunk.size());
      for (int limb = 0; limb < grid.limbs; ++limb) {
        RoundGradients(simd_target(), g(tree.output, chunk), h(tree.output, chunk), grid, limb,
                       limbs.data());
        for (size_t i = 0; i < limbs.size(); ++i) {
          sums[limb * nodes + leaves[i]] += limbs[i].As<int64_t>();
        }
      }
    });
    std::vector<LimbSum> total(grid.limbs * nodes);
    for (const std::vector<LimbSum>& part : by_thread) {
      for (size_t i = 0; i < part.size(); ++i) total[i] += part[i];
    }
    return total;
  }

 private:
  std::vector<size_t> LeavesOf(const FlatTree& tree, Range chunk) const {
    std::vector<size_t> leaves(chunk.size());
    const auto keep = [&](size_t row, uint32_t leaf) { leaves[row - chunk.begin] = leaf; };
    std::visit([&](auto view) { ForEachLeaf(tree, view, chunk, keep); }, view_);
    return leaves;
  }

  HostBuffer<float> dense_;
  ValueEntries sparse_;
  std::variant<DenseValuesView, SparseValuesView> view_;
};

}  // namespace

std::unique_ptr<ValueTable> MakeValueTable(const Dataset& dataset, size_t outputs,
                                           SimdTarget target, const Context& context) {
  return std::make_unique<CpuValueTable>(dataset, outputs, target, context);
}

}  // namespace reproboost::cpu
