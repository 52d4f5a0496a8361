#include "src/backend/cuda/gradients.h"

#include <variant>
#include "src/backend/cuda/shared_sums.h"
#include "src/backend/cuda/warp.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

template <typename ChosenLoss>
__global__ void GradientKernel(ChosenLoss loss, GradientJob job) {
  for (size_t row = ThreadIndex(); row < job.rows; row += ThreadCount()) {
    StripGradients<1>(loss, job, {row, row + 1});
  }
}

using VoteTally = SharedTally<2 * kExponentSlots, 8>;

__global__ void VoteKernel(const float* g, const float* h, size_t rows, ExponentVotes* votes) {
  const VoteTally tally;
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    const int32_t vote = Vote(h[row]);
    tally.Add(2 * ExponentSlot(g[row]), vote);
    tally.Add(2 * ExponentSlot(h[row]) + 1, vote);
  }
  tally.AddTo(reinterpret_cast<int64_t*>(votes));
}

struct RoundJob {
  const float* g;
  const float* h;
  size_t rows;
  const Grid* grid;
  RowSample sample;
  const uint64_t* keys;
  RowIndex* order;
};

__global__ void RoundKernel(RoundJob job, int limb, Limb* out, LimbSum* total) {
  const Grid grid = *job.grid;
  if (limb >= grid.limbs) return;
  LimbSum own{};
  for (size_t row = ThreadIndex(); row < job.rows; row += ThreadCount()) {
    const bool is_kept = job.sample.KeepsAll() || job.sample.Keeps(job.keys[row]);
    const Limb rounded = is_kept ? RoundToLimb({job.g[row], job.h[row]}, grid, limb) : Limb{};
    out[row] = rounded;
    own += rounded.As<int64_t>();
    if (limb == 0) job.order[row] = static_cast<RowIndex>(row);
  }
  const LimbSum warp = ReduceToFirstLane(own, Plus());
  if (Lane() == 0) AtomicAdd(total, warp);
}

}  // namespace

Gradients::Gradients(const Device& device, size_t rows, size_t outputs)
    : device_(device), rows_(rows), g_(device, outputs * rows), h_(device, g_.size()) {}

void Gradients::Compute(const Loss& loss, const GradientJob& job) {
  std::visit(
      [&](auto chosen) {
        if constexpr (std::is_same_v<decltype(chosen), Expectiles>)
          chosen.alphas = alphas_.Upload(std::span(chosen.alphas, chosen.count));
        device_.Launch("compute gradients", GradientKernel<decltype(chosen)>,
                       device_.ThreadEach(rows_), chosen, job);
      },
      loss);
}

const ExponentVotes* Gradients::CountExponents(size_t output) {
  constexpr size_t kThreadRows = 16;  // To be worth clearing the tally.
  device_.Launch("count exponents", VoteKernel,
                 device_.ThreadEach(CeilDiv(rows_, kThreadRows), VoteTally::kBytes), g(output),
                 h(output), rows_, votes_.Zeros(1));
  return votes_.data();
}

const LimbSum* Gradients::Round(Range outputs, const Grid* grids, int limbs, RowSample sample,
                                RowIndex* order) {
  const size_t planes = outputs.size() * limbs;
  if (limbs_.size() < planes * rows_) limbs_.Resize(planes * rows_);
  LimbSum* sums = sums_.Zeros(planes + kMaxLimbs);
  for (size_t plane = 0; plane < planes; ++plane) {
    const size_t output = outputs.begin + plane / limbs;
    const RoundJob job{g(output), h(output),    rows_, grids + plane / limbs,
                       sample,    keys_.data(), order};
    device_.Launch("round gradients", RoundKernel, device_.ThreadEach(rows_), job,
                   static_cast<int>(plane % limbs), limbs_.data() + plane * rows_, sums + plane);
  }
  return sums;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
