// Pinned host memory, through which everything goes to the device.
//
// A copy may run long after it was asked for, so its source must stay as it is until then. Two
// slabs take turns: the host fills one while the device reads the other.
#pragma once

#include <cuda_platform.h>
#include <array>
#include <cstddef>

namespace reproboost::RB_CUDA_NAMESPACE {

// Its device must be current for every call.
class Staging {
 public:
  // Ask for the copy from it before the next call.
  void* Take(size_t bytes);
  // For when every copy is known to have ended.
  void NoteIdle();
  // Waits for the copies, and gives the memory back. Returns the first failure.
  cudaError_t Release() noexcept;

 private:
  struct Slab {
    std::byte* memory = nullptr;
    size_t size = 0;
    size_t used = 0;
    cudaEvent_t copied = nullptr;  // Follows the last copy from it, once it has been left.
  };

  std::array<Slab, 2> slabs_;
  size_t current_ = 0;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
