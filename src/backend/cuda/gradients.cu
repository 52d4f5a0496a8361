#include "src/backend/cuda/gradients.h"

#include <algorithm>
#include <variant>

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/warp.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

template <typename ChosenLoss>
__global__ void GradientKernel(ChosenLoss loss, GradientJob job) {
  for (size_t row = ThreadIndex(); row < job.rows; row += ThreadCount()) {
    StripGradients<1>(loss, job, {row, row + 1});
  }
}

__global__ void VoteKernel(const float* g, const float* h, size_t rows, LimbSum* votes) {
  const SharedPairs tally(kExponentSlots);
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    const int32_t vote = Vote(h[row]);
    tally.AddG(ExponentSlot(g[row]), vote);
    tally.AddH(ExponentSlot(h[row]), vote);
  }
  tally.AddTo([=](uint32_t slot) { return votes + slot; });
}

__global__ void RoundKernel(const float* g, const float* h, size_t rows, Grid grid, int limb,
                            RowSample sample, const uint64_t* keys, Limb* out, LimbSum* total) {
  LimbSum own{};
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    const bool is_kept = sample.KeepsAll() || sample.Keeps(keys[row]);
    const Limb rounded = is_kept ? RoundToLimb({g[row], h[row]}, grid, limb) : Limb{};
    out[row] = rounded;
    own += rounded.As<int64_t>();
  }
  const LimbSum warp = ReduceToFirstLane(own, Plus());
  if (Lane() == 0) AtomicAdd(total, warp);
}

}  // namespace

Gradients::Gradients(const Device& device, size_t rows, size_t outputs)
    : device_(device), rows_(rows), g_(outputs * rows), h_(g_.size()) {}

void Gradients::Compute(const Loss& loss, const GradientJob& job) {
  std::visit(
      [&](auto chosen) {
        device_.Launch(GradientKernel<decltype(chosen)>, device_.ThreadEach(rows_), chosen, job);
      },
      loss);
}

ExponentVotes Gradients::CountExponents(size_t output) {
  device_.Launch(VoteKernel, device_.ThreadEach(rows_, SharedPairs::Bytes(kExponentSlots)),
                 g(output), h(output), rows_, sums_.Zeros(kExponentSlots));
  ExponentVotes votes{};
  std::ranges::copy(Download(sums_.data(), votes.size()), votes.begin());
  return votes;
}

GradientSum Gradients::Round(size_t output, const Grid& grid, RowSample sample) {
  Limb* limbs = limbs_.EnsureSize(grid.limbs * rows_);
  LimbSum* sums = sums_.Zeros(grid.limbs);
  for (int limb = 0; limb < grid.limbs; ++limb) {
    device_.Launch(RoundKernel, device_.ThreadEach(rows_), g(output), h(output), rows_, grid, limb,
                   sample, keys_.data(), limbs + limb * rows_, sums + limb);
  }
  return CombineLimbs(Download(sums, grid.limbs).data(), 1, grid.limbs);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
