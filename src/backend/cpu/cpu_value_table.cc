#include "src/backend/cpu/cpu_value_table.h"

#include <variant>

#include "src/backend/cpu/host_margins.h"
#include "src/backend/value_entries.h"

namespace reproboost::cpu {
namespace {

class CpuValueTable final : public HostMargins<ValueTable> {
 public:
  CpuValueTable(const Dataset& dataset, size_t outputs, const Context& context)
      : HostMargins(dataset, outputs, context) {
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
        std::visit(
            [&](auto view) {
              for (size_t row = chunk.begin; row < chunk.end; ++row) {
                totals[row] += LeafValue(tree.nodes.data(), tree.codes.data(), view, row);
              }
            },
            view_);
      }
    });
  }

 private:
  HostBuffer<float> dense_;
  ValueEntries sparse_;
  std::variant<DenseValuesView, SparseValuesView> view_;
};

}  // namespace

std::unique_ptr<ValueTable> MakeValueTable(const Dataset& dataset, size_t outputs,
                                           const Context& context) {
  return std::make_unique<CpuValueTable>(dataset, outputs, context);
}

}  // namespace reproboost::cpu
