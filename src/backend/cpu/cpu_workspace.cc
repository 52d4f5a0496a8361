#include "src/backend/cpu/cpu_workspace.h"

#include <array>
#include <utility>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/gradient_kernels.h"
#include "src/backend/cpu/histograms.h"
#include "src/backend/cpu/host_gradients.h"
#include "src/backend/cpu/row_order.h"
#include "src/data/row_keys.h"

namespace reproboost::cpu {
namespace {

class CpuWorkspace final : public HostGradients<Workspace> {
 public:
  CpuWorkspace(const Dataset& dataset, std::shared_ptr<const BinnedTable> table, size_t outputs,
               SimdTarget target, const Context& context)
      : HostGradients(dataset, outputs, target, context),
        dataset_(dataset),
        table_(std::move(table)) {}
  CpuWorkspace(const CpuWorkspace& other, const Context& context)
      : HostGradients(other, context),
        dataset_(other.dataset_),
        table_(other.table_),
        keys_(other.keys_) {}

  const BinLayout& layout() const override { return table_->layout(); }
  std::shared_ptr<const SharedBins> ShareBins() const override { return table_; }
  std::unique_ptr<Workspace> Fork(const Context& of_that_thread) override {
    return std::make_unique<CpuWorkspace>(*this, of_that_thread);
  }

  void SetColumnPolicies(std::span<const ColumnPolicy> policies) override {
    histograms_.SetPolicies(policies);
  }

  void MakeRowKeys(std::span<const uint32_t> ranks, QueryOrder order) override {
    *keys_ = RowKeysOf(dataset_, ranks, context(), order);
  }

  const uint64_t* RowKeysInPlace() override { return keys_->data(); }

  void MixTrees(std::span<const MixedTree> trees, bool restarts) override {
    table_->VisitAll([&]<typename Bins>(Bins bins) {
      MixOn(BinsAsValues<Bins>{bins, layout().columns.data()}, trees, restarts);
    });
  }

  GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) override {
    return Start(output, {&grid, 1}, sample).front();
  }

  std::vector<GradientSum> StartVectorTree(std::span<const Grid> grids, RowSample sample) override {
    return Start(0, grids, sample);
  }

  std::vector<LimbSum> SumByLeaf(const BinnedTree& latest, size_t output, const Grid& grid,
                                 RowSample sample) override {
    limbs_.EnsureSize(grid.limbs * rows_.size());
    context().ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t /*thread*/) {
      Round(output, grid, sample, rows, 0);
    });
    const size_t nodes = latest.nodes.size();
    std::vector<LimbSum> sums(grid.limbs * nodes);
    context().ParallelFor(sums.size(), [&](size_t i, size_t /*thread*/) {
      if (!latest.nodes[i % nodes].is_leaf()) return;
      const Limb* limbs = limbs_.data() + i / nodes * rows_.size();
      LimbSum sum{};
      for (const RowIndex row : order_.RowsAt(latest.positions[i % nodes]).Listed())
        sum += limbs[row].As<int64_t>();
      sums[i] = sum;
    });
    return sums;
  }

  void AddTree(size_t output, const BinnedTree& latest) override {
    order_.AddLeaves(latest, margins(output));
  }

  void LimitColumns(const BitSet& columns) override { histograms_.LimitColumns(columns); }

  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) override {
    return histograms_.SearchRoot(root, params);
  }

  LevelResult SplitLevel(const Level& level, const SplitParams& params) override {
    LevelResult result{order_.Partition(level.parents, *table_)};
    if (level.children.empty()) return result;
    result.splits = histograms_.SearchChildren(level, result.left_rows, params);
    return result;
  }

  std::vector<BinIndex> ReadCodes(size_t column) override {
    std::vector<BinIndex> codes(rows_.size());
    std::visit(
        [&](auto view) {
          for (size_t row = 0; row < codes.size(); ++row) {
            codes[row] = view.CodeAt(row, column, layout().columns[column]);
          }
        },
        table_->ViewOf(column));
    return codes;
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    return histograms_.Read(histogram);
  }

  std::vector<RowIndex> ReadRowOrder(size_t /*depth*/) override {
    return order_.RowAtEachPosition();
  }

  std::vector<uint32_t> ReadLeaves(const BinnedTree& latest) override {
    return order_.LeafOfEachRow(latest);
  }

 private:
  // Into the planes from that one on.
  GradientSum Round(size_t output, const Grid& grid, RowSample sample, Range rows, size_t plane) {
    std::array<LimbSum, kMaxLimbs> sums{};
    for (int limb = 0; limb < grid.limbs; ++limb) {
      Limb* limbs = &limbs_[InPlane(plane + limb, rows).begin];
      sums[limb] =
          RoundGradients(simd_target(), g(output, rows), h(output, rows), grid, limb, limbs);
      if (sample.KeepsAll()) continue;
      sums[limb] =
          DropUnsampled(simd_target(), sample, {keys_->data() + rows.begin, rows.size()}, limbs);
    }
    return CombineLimbs(sums.data(), 1, grid.limbs);
  }

  std::vector<GradientSum> Start(size_t first_output, std::span<const Grid> grids,
                                 RowSample sample) {
    const size_t planes = grids.size() * grids.front().limbs;
    limbs_.EnsureSize(planes * rows_.size());
    histograms_.StartTree(grids, {limbs_.data(), rows_.size(), static_cast<int>(planes)});
    order_.Reset();
    std::vector<GradientSum> by_thread(context().threads() * grids.size());
    context().ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t thread) {
      for (size_t k = 0; k < grids.size(); ++k) {
        by_thread[thread * grids.size() + k] +=
            Round(first_output + k, grids[k], sample, rows, k * grids[k].limbs);
      }
    });
    std::vector<GradientSum> totals(grids.size());
    for (size_t i = 0; i < by_thread.size(); ++i) totals[i % grids.size()] += by_thread[i];
    return totals;
  }

  const Dataset& dataset_;
  Range rows_{0, dataset_.rows()};
  std::shared_ptr<const BinnedTable> table_;
  RowOrder order_{rows_.size(), simd_target(), context()};
  Histograms histograms_{*table_, order_, dataset_.workers(), simd_target(), context()};
  std::shared_ptr<std::vector<uint64_t>> keys_ = std::make_shared<std::vector<uint64_t>>();
  HostBuffer<Limb> limbs_;
};

}  // namespace

std::unique_ptr<Workspace> MakeWorkspace(const Dataset& dataset,
                                         std::shared_ptr<const BinnedTable> table, size_t outputs,
                                         SimdTarget target, const Context& context) {
  return std::make_unique<CpuWorkspace>(dataset, std::move(table), outputs, target, context);
}

}  // namespace reproboost::cpu
