#include "src/backend/cpu/cpu_workspace.h"

#include <algorithm>
#include <array>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/gradient_kernels.h"
#include "src/backend/cpu/histograms.h"
#include "src/backend/cpu/host_margins.h"
#include "src/backend/cpu/row_order.h"
#include "src/data/row_keys.h"

namespace reproboost::cpu {
namespace {

class CpuWorkspace final : public HostMargins<Workspace> {
 public:
  CpuWorkspace(const Dataset& dataset, const Cuts& cuts, size_t outputs, SimdTarget target,
               const Context& context)
      : HostMargins(dataset, outputs, context),
        dataset_(dataset),
        workers_(dataset.workers()),
        target_(target),
        rows_{0, dataset.rows()},
        table_(dataset, cuts, target, context),
        order_(rows_.size(), target, context),
        histograms_(table_, workers_, target, context),
        g_(outputs * rows_.size()),
        h_(g_.size()) {}

  const BinLayout& layout() const override { return table_.layout(); }

  void SetColumnPolicies(std::span<const ColumnPolicy> policies) override {
    histograms_.SetPolicies(policies);
  }

  void MakeRowKeys(std::span<const uint32_t> ranks) override {
    keys_ = RowKeysOf(dataset_, ranks, context());
  }

  void ComputeGradients(const Loss& loss, size_t output, size_t target) override {
    const size_t first = Of(output, rows_).begin;
    const GradientJob job{rows_.size(), margins(output), labels(target),
                          weights(),    &g_[first],      &h_[first]};
    context().ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t /*thread*/) {
      cpu::ComputeGradients(target_, loss, job, rows);
    });
  }

  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    std::ranges::copy(g, g_.span(Of(output, rows_)).begin());
    std::ranges::copy(h, h_.span(Of(output, rows_)).begin());
  }

  ExponentVotes CountExponents(size_t output) override {
    std::vector<ExponentVotes> by_thread(context().threads());
    context().ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t thread) {
      AddVotes(target_, g_.span(Of(output, rows)), h_.span(Of(output, rows)), by_thread[thread]);
    });
    ExponentVotes votes{};
    for (const ExponentVotes& part : by_thread) {
      for (size_t slot = 0; slot < votes.size(); ++slot) votes[slot] += part[slot];
    }
    return votes;
  }

  GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) override {
    limbs_.EnsureSize(grid.limbs * rows_.size());
    histograms_.StartTree(grid, {limbs_.data(), rows_.size(), grid.limbs});
    std::vector<GradientSum> by_thread(context().threads());
    context().ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t thread) {
      order_.Reset(rows);
      std::array<LimbSum, kMaxLimbs> sums{};
      for (int limb = 0; limb < grid.limbs; ++limb) {
        Limb* limbs = &limbs_[Of(limb, rows).begin];
        sums[limb] = RoundGradients(target_, g_.span(Of(output, rows)), h_.span(Of(output, rows)),
                                    grid, limb, limbs);
        if (sample.KeepsAll()) continue;
        sums[limb] = DropUnsampled(target_, sample, {&keys_[rows.begin], rows.size()}, limbs);
      }
      by_thread[thread] += CombineLimbs(sums.data(), 1, grid.limbs);
    });
    GradientSum total{};
    for (const GradientSum& part : by_thread) total += part;
    return total;
  }

  void AddTree(size_t output, const BinnedTree& latest) override {
    order_.AddLeaves(latest, margins(output));
  }

  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) override {
    const std::array tasks = {HistogramTask{rows_, 0}};
    return histograms_.BuildAndSearch(tasks, {&root, 1}, params, order_.rows()).front();
  }

  LevelResult SplitLevel(const Level& level, const SplitParams& params) override {
    LevelResult result{order_.Partition(level.parents, table_)};
    if (level.children.empty()) return result;
    result.splits = histograms_.BuildAndSearch(TasksFor(level, result.left_rows, workers_),
                                               level.children, params, order_.rows());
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
        table_.by_column());
    return codes;
  }

  RowGradients ReadGradients(size_t output) override {
    const std::span<const float> g = g_.span(Of(output, rows_));
    const std::span<const float> h = h_.span(Of(output, rows_));
    return {{g.begin(), g.end()}, {h.begin(), h.end()}};
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    return histograms_.Read(histogram);
  }

  std::vector<RowIndex> ReadRowOrder(size_t /*depth*/) override {
    return {order_.rows().begin(), order_.rows().end()};
  }

  std::vector<uint32_t> ReadLeaves(const BinnedTree& latest) override {
    return order_.LeafOfEachRow(latest);
  }

 private:
  // Where these rows are in an array that holds one plane of all rows after another.
  Range Of(size_t plane, Range rows) const {
    return {plane * rows_.size() + rows.begin, plane * rows_.size() + rows.end};
  }

  const Dataset& dataset_;
  Workers& workers_;
  SimdTarget target_;
  Range rows_;
  BinnedTable table_;
  RowOrder order_;
  Histograms histograms_;
  std::vector<uint64_t> keys_;
  HostBuffer<float> g_;
  HostBuffer<float> h_;
  HostBuffer<Limb> limbs_;
};

}  // namespace

std::unique_ptr<Workspace> MakeWorkspace(const Dataset& dataset, const Cuts& cuts, size_t outputs,
                                         SimdTarget target, const Context& context) {
  return std::make_unique<CpuWorkspace>(dataset, cuts, outputs, target, context);
}

}  // namespace reproboost::cpu
