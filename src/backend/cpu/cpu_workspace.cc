#include "src/backend/cpu/cpu_workspace.h"

#include <algorithm>
#include <array>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/gradient_kernels.h"
#include "src/backend/cpu/histograms.h"
#include "src/backend/cpu/row_order.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kChunkRows = 8192;

class CpuWorkspace final : public Workspace {
 public:
  CpuWorkspace(const Dataset& dataset, const Cuts& cuts, size_t outputs, SimdTarget target,
               const Context& context)
      : dataset_(dataset),
        target_(target),
        context_(context),
        rows_{0, dataset.rows()},
        table_(dataset, cuts, target, context),
        order_(rows_.size(), target, context),
        histograms_(table_, target, context),
        margins_(outputs * rows_.size()),
        g_(margins_.size()),
        h_(margins_.size()) {}

  const BinLayout& layout() const override { return table_.layout(); }

  void SetMargins(size_t output, std::span<const float> margins) override {
    std::ranges::copy(margins, margins_.span(Of(output, rows_)).begin());
  }

  void ComputeGradients(const Loss& loss) override {
    const float* weights = dataset_.weights().empty() ? nullptr : dataset_.weights().data();
    const GradientJob job{rows_.size(), margins_.data(), dataset_.labels().data(),
                          weights,      g_.data(),       h_.data()};
    context_.ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t /*worker*/) {
      cpu::ComputeGradients(target_, loss, job, rows);
    });
  }

  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    std::ranges::copy(g, g_.span(Of(output, rows_)).begin());
    std::ranges::copy(h, h_.span(Of(output, rows_)).begin());
  }

  ExponentVotes CountExponents(size_t output) override {
    std::vector<ExponentVotes> by_worker(context_.threads());
    context_.ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t worker) {
      AddVotes(target_, g_.span(Of(output, rows)), h_.span(Of(output, rows)), by_worker[worker]);
    });
    ExponentVotes votes{};
    for (const ExponentVotes& part : by_worker) {
      for (size_t slot = 0; slot < votes.size(); ++slot) votes[slot] += part[slot];
    }
    return votes;
  }

  GradientSum StartTree(size_t output, const Grid& grid) override {
    limbs_.EnsureSize(grid.limbs * rows_.size());
    histograms_.StartTree(grid);
    std::vector<GradientSum> by_worker(context_.threads());
    context_.ParallelForChunks(rows_, kChunkRows, [&](Range rows, size_t worker) {
      order_.Reset(rows);
      std::array<LimbSum, kMaxLimbs> sums{};
      for (int limb = 0; limb < grid.limbs; ++limb) {
        sums[limb] = RoundGradients(target_, g_.span(Of(output, rows)), h_.span(Of(output, rows)),
                                    grid, limb, &limbs_[Of(limb, rows).begin]);
      }
      by_worker[worker] += CombineLimbs(sums.data(), 1, grid.limbs);
    });
    GradientSum total{};
    for (const GradientSum& part : by_worker) total += part;
    return total;
  }

  void AddLeaves(size_t output, std::span<const LeafRows> leaves) override {
    order_.AddLeaves(leaves, margins_.span(Of(output, rows_)).data());
  }

  void BuildHistograms(std::span<const HistogramBuild> builds) override {
    histograms_.Build(builds, order_.rows(), limbs_.data());
  }

  void SubtractHistograms(std::span<const HistogramSubtraction> subtractions) override {
    histograms_.Subtract(subtractions);
  }

  std::vector<Split> BestSplits(std::span<const SplitQuery> queries,
                                const SplitParams& params) override {
    return histograms_.BestSplits(queries, params);
  }

  std::vector<RowIndex> Partition(std::span<const NodePartition> nodes) override {
    return order_.Partition(nodes, table_);
  }

  std::vector<BinIndex> ReadCodes(size_t column) override {
    std::vector<BinIndex> codes(rows_.size());
    std::visit(
        [&](auto view) {
          for (size_t row = 0; row < codes.size(); ++row) {
            codes[row] = view.CodeAt(row, column, layout().columns[column]);
          }
        },
        table_.by_row());
    return codes;
  }

  std::vector<float> ReadMargins(size_t output) override {
    const std::span<const float> margins = margins_.span(Of(output, rows_));
    return {margins.begin(), margins.end()};
  }

  std::vector<GradientPair> ReadGradients(size_t output) override {
    std::vector<GradientPair> pairs(rows_.size());
    std::ranges::transform(g_.span(Of(output, rows_)), h_.span(Of(output, rows_)), pairs.begin(),
                           [](float g, float h) { return GradientPair{g, h}; });
    return pairs;
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    return histograms_.Read(histogram);
  }

  std::vector<RowIndex> ReadRowOrder() override {
    return {order_.rows().begin(), order_.rows().end()};
  }

 private:
  // Where these rows are in an array that holds one plane of all rows after another.
  Range Of(size_t plane, Range rows) const {
    return {plane * rows_.size() + rows.begin, plane * rows_.size() + rows.end};
  }

  const Dataset& dataset_;
  SimdTarget target_;
  const Context& context_;
  Range rows_;
  BinnedTable table_;
  RowOrder order_;
  Histograms histograms_;
  HostBuffer<float> margins_;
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
