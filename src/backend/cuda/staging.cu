#include "src/backend/cuda/staging.h"

#include <algorithm>
#include <utility>
#include "src/backend/cuda/status.h"
#include "src/runtime/range.h"

namespace reproboost::RB_CUDA_NAMESPACE {

void* Staging::Take(size_t bytes) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kSmallestSlab = size_t{1} << 20;
  bytes = CeilDiv(bytes, kAlignment) * kAlignment;
  Slab* slab = &slabs_[current_];
  if (slab->used != 0 && slab->used + bytes > slab->size) {
    if (slab->copied == nullptr) {
      Check(cudaEventCreateWithFlags(&slab->copied, cudaEventDisableTiming), "make an event");
    }
    Check(cudaEventRecord(slab->copied), "record an event");
    Slab& next = slabs_[current_ ^ 1];
    if (next.used != 0) Check(cudaEventSynchronize(next.copied), "wait for a copy");
    next.used = 0;
    current_ ^= 1;
    slab = &next;
  }
  if (bytes > slab->size) {
    slab->size = 0;
    if (slab->memory != nullptr) {
      Check(cudaFreeHost(std::exchange(slab->memory, nullptr)), "free pinned host memory");
    }
    const size_t size = std::max(bytes, kSmallestSlab);
    void* memory = nullptr;
    Check(cudaMallocHost(&memory, size), "allocate pinned host memory");
    slab->memory = static_cast<std::byte*>(memory);
    slab->size = size;
  }
  return slab->memory + std::exchange(slab->used, slab->used + bytes);
}

void Staging::NoteIdle() {
  for (Slab& slab : slabs_) slab.used = 0;
}

cudaError_t Staging::Release() noexcept {
  cudaError_t first = cudaSuccess;
  const auto note = [&](cudaError_t status) { first = first == cudaSuccess ? status : first; };
  for (Slab& slab : slabs_) {
    if (slab.used != 0) note(cudaStreamSynchronize(nullptr));
    if (slab.memory != nullptr) note(cudaFreeHost(slab.memory));
    if (slab.copied != nullptr) note(cudaEventDestroy(slab.copied));
    slab = {};
  }
  return first;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
