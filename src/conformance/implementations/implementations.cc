#include "src/conformance/implementations/implementations.h"

#include <array>

#include "src/backend/cpu/cpu_backend.h"
#include "src/backend/cuda/cuda_backend.h"
#include "src/runtime/error.h"

#ifndef RB_WITHOUT_CUDA
#include "src/conformance/emulator/cards.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/emulator/scheduler.h"
#endif

namespace reproboost {
namespace {

LaunchGeometry GeometryOf(uint64_t variant) {
  constexpr auto kGeometries = std::to_array<LaunchGeometry>({
      {},
      // Many small tiles and pages, and a group for every few columns.
      {.block_threads = 64,
       .histogram_threads = 96,
       .blocks_per_multiprocessor = 3,
       .histogram_shared_bytes = 16384,
       .histogram_min_rows = 50,
       .upload_values = 1000,
       .page_bytes = 8192,
       .short_column = 100,
       .first_tree_splits = 1,
       .leaves_ahead = 3},
      // One warp a block, no shared histogram, and a wait for each level.
      {.block_threads = 32,
       .histogram_threads = 32,
       .blocks_per_multiprocessor = 1,
       .histogram_shared_bytes = 0,
       .explores_trees = false},
  });
  return kGeometries[variant % kGeometries.size()];
}

std::unique_ptr<Backend> OpenEmulated(const Context& context, uint64_t variant) {
#ifdef RB_WITHOUT_CUDA
  return gpu::MakeBackend(context, 0, GeometryOf(variant));  // Which says that there is none.
#else
  emulator::Seed(variant);
  const int card = variant / 3 % 2 == 0 ? emulator::kSmallCard : emulator::kH100;
  return emulated_gpu::MakeBackend(context, card, GeometryOf(variant));
#endif
}

}  // namespace

std::vector<Implementation> Implementations() {
  std::vector<Implementation> all;
  for (const cpu::SimdTarget target : cpu::kSimdTargets) {
    all.push_back({"cpu", Concat("cpu:", cpu::NameOf(target)),
                   target == cpu::BestSimdTarget() ? "cpu" : "",
                   [=](const Context& context, uint64_t /*variant*/) {
                     return cpu::MakeBackend(context, target);
                   }});
  }
  const std::string emulated(kEmulatedBackend);
  all.push_back({emulated, emulated, "", OpenEmulated});
  all.push_back({"cuda", "cuda", "cuda", [](const Context& context, uint64_t variant) {
                   return gpu::MakeBackend(context, 0, GeometryOf(variant));
                 }});
  return all;
}

}  // namespace reproboost
