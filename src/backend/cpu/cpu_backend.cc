#include "src/backend/cpu/cpu_backend.h"

#include <array>
#include <limits>

#include "src/backend/cpu/cpu_value_table.h"
#include "src/backend/cpu/cpu_workspace.h"
#include "src/backend/cpu/gradient_kernels.h"
#include "src/backend/cpu/host_place.h"
#include "src/backend/cpu/run_forest.h"
#include "src/backend/cpu/sorted_columns.h"
#include "src/backend/cpu/sum_kernel.h"
#include "src/backend/gradient_editor_on.h"
#include "src/backend/query_ranker_on.h"
#include "src/backend/risk_sets_on.h"
#include "src/runtime/error.h"

namespace reproboost::cpu {
namespace {

template <typename T, typename Add>
void ForEachStrip(const ArrayView& values, Range chunk, Add add) {
  constexpr size_t kStrip = 1024;
  std::array<T, kStrip> buffer;
  for (size_t index = 0; index < chunk.ChunkCount(kStrip); ++index) {
    const Range strip = chunk.Chunk(kStrip, index);
    const std::span terms(buffer.data(), strip.size());
    values.CopyTo(strip.begin, terms);
    add(terms);
  }
}

ExactSum SumChunk(SimdTarget target, const ArrayView& values, Range chunk) {
  ExactSum sum;
  if (values.type != ElementType::kFloat32) {
    ForEachStrip<double>(values, chunk, [&](std::span<const double> terms) {
      for (const double term : terms) sum.Add(term);
    });
  } else if (values.stride == sizeof(float) && values.mask == nullptr &&
             reinterpret_cast<uintptr_t>(values.data) % alignof(float) == 0) {
    AddFloats(target, {static_cast<const float*>(values.data) + chunk.begin, chunk.size()}, sum);
  } else {
    ForEachStrip<float>(values, chunk,
                        [&](std::span<const float> terms) { AddFloats(target, terms, sum); });
  }
  return sum;
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Context& context, SimdTarget target) : context_(context), target_(target) {}

  std::string Implementation() const override { return Concat("cpu:", NameOf(target_)); }

  std::vector<float> Evaluate(Probe probe, std::span<const float> inputs) override {
    std::vector<float> results(inputs.size());
    context_.ParallelForChunks({0, inputs.size()}, kChunk, [&](Range chunk, size_t /*thread*/) {
      EvaluateProbes(target_, probe, inputs.subspan(chunk.begin, chunk.size()),
                     &results[chunk.begin]);
    });
    return results;
  }

  ExactSum Sum(const ArrayView& values) override {
    std::vector<ExactSum> by_thread(context_.threads());
    context_.ParallelForChunks({0, values.size}, kChunk, [&](Range chunk, size_t thread) {
      by_thread[thread].Merge(SumChunk(target_, values, chunk).words());
    });
    ExactSum total;
    for (const ExactSum& part : by_thread) total.Merge(part.words());
    return total;
  }

  GroupLimits Limits() const override {
    return {context_.threads(), std::numeric_limits<int64_t>::max()};
  }

  std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) override {
    return SortColumns(dataset, columns, target_, context_);
  }

  Fingerprints Fingerprint(const Dataset& dataset, std::span<const uint32_t> ranks) override {
    return FingerprintOnHost(dataset, ranks, context_, NumberFingerprinterFor(target_));
  }

  std::vector<float> Predict(const Dataset& dataset, std::span<const FlatTree> trees,
                             std::span<const float> intercepts) override {
    return RunForest(dataset, trees, intercepts, context_);
  }

  std::unique_ptr<LabelPasses> PassesOver(const RowData& data) override {
    return std::make_unique<LabelPasses>(data);
  }

  std::unique_ptr<ValueTable> LoadValues(const Dataset& dataset, size_t outputs) override {
    return MakeValueTable(dataset, outputs, target_, context_);
  }

  std::unique_ptr<Workspace> Bin(const Dataset& dataset, const Cuts& cuts,
                                 size_t outputs) override {
    return Adopt(dataset, std::make_shared<BinnedTable>(dataset, cuts, target_, context_), outputs);
  }

  std::unique_ptr<Workspace> Adopt(const Dataset& dataset,
                                   const std::shared_ptr<const SharedBins>& bins,
                                   size_t outputs) override {
    auto table = std::dynamic_pointer_cast<const BinnedTable>(bins);
    return table ? MakeWorkspace(dataset, std::move(table), outputs, target_, context_) : nullptr;
  }

  std::unique_ptr<QueryRanker> RankerOf(QueryTable table) override {
    return std::make_unique<QueryRankerOn<HostPlace>>(HostPlace(context_, target_),
                                                      std::move(table));
  }

  std::unique_ptr<RiskSets> RiskSetsOf(const RowData& data) override {
    return std::make_unique<RiskSetsOn<HostPlace>>(HostPlace(context_, target_), data,
                                                   std::make_shared<RowView>(data.view()));
  }

  std::unique_ptr<GradientEditor> MakeEditor() override {
    return std::make_unique<GradientEditorOn<HostPlace>>(HostPlace(context_, target_));
  }

 private:
  static constexpr size_t kChunk = size_t{1} << 16;

  const Context& context_;
  SimdTarget target_;
};

}  // namespace

std::unique_ptr<Backend> MakeBackend(const Context& context, SimdTarget target) {
  if (!IsSupported(target)) Fail(ErrorKind::kNoDevice, "this CPU lacks ", NameOf(target));
  return std::make_unique<CpuBackend>(context, target);
}

}  // namespace reproboost::cpu
