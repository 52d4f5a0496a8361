// The host's side of CUDA: memory, copies and launches.
//
// Everything goes to the default stream, so each copy and kernel follows the one before it. Only a
// download waits.
#pragma once

#include <cuda_platform.h>
#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <type_traits>
#include <vector>
#include "src/backend/cuda/cuda_backend.h"
#include "src/backend/cuda/staging.h"
#include "src/backend/cuda/status.h"

namespace reproboost::RB_CUDA_NAMESPACE {

inline constexpr unsigned kWarpSize = 32;

struct LaunchShape {
  size_t blocks;
  unsigned threads;
  size_t shared_bytes = 0;
};

// It serves one thread at a time, and all but Release need a Scope.
class Device {
 public:
  // Makes the device current for this thread, and gives the caller's back afterwards.
  class Scope {
   public:
    explicit Scope(const Device& device);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    int own_;
    int previous_ = 0;
  };

  Device(const Context& context, int ordinal, const LaunchGeometry& geometry);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const Context& context() const { return context_; }
  int ordinal() const { return ordinal_; }
  const LaunchGeometry& geometry() const { return geometry_; }
  const std::string& implementation() const { return implementation_; }
  size_t multiprocessors() const { return multiprocessors_; }
  size_t max_shared_bytes() const { return max_shared_bytes_; }

  // The most that one table, or one sort, should take now.
  size_t PageBytes() const;

  void* Allocate(size_t bytes) const;
  // For destructors. The next allocation or download reports a failure.
  void Release(void* memory) const noexcept;

  // The host's values may be reused at once.
  template <typename T>
  void CopyIn(std::span<const T> values, T* destination) const {
    CopyBytesIn(std::as_bytes(values), destination);
  }

  // Spares a copy on the host: fill(T*) writes the values where the device will take them from.
  template <typename T, typename Fill>
  void FillIn(size_t count, T* destination, Fill fill) const {
    if (count == 0) return;
    void* staged = staging_.Take(count * sizeof(T));
    fill(static_cast<T*>(staged));
    Check(cudaMemcpyAsync(destination, staged, count * sizeof(T), cudaMemcpyHostToDevice),
          "copy to the device");
  }

  // These wait for the device, and so also report a kernel that failed.
  template <typename T>
  void DownloadTo(const T* source, std::span<T> values) const {
    CopyBytesOut(source, std::as_writable_bytes(values));
  }
  template <typename T>
  std::vector<T> Download(const T* source, size_t count) const {
    std::vector<T> values(count);
    DownloadTo(source, std::span(values));
    return values;
  }

  // Every kernel strides over its work, so any number of blocks is enough.
  LaunchShape BlockEach(size_t items, size_t shared_bytes = 0) const {
    return {items, geometry_.block_threads, shared_bytes};
  }
  LaunchShape ThreadEach(size_t items, size_t shared_bytes = 0) const {
    return BlockEach(CeilDiv(items, geometry_.block_threads), shared_bytes);
  }
  LaunchShape WarpEach(size_t items) const { return ThreadEach(items * kWarpSize); }

  // `name` says what the kernel does, as in "sum histograms".
  template <typename... Parameters>
  void Launch(const char* name, void (*kernel)(Parameters...), LaunchShape shape,
              std::type_identity_t<Parameters>... arguments) const {
    static_assert((sizeof(Parameters) + ...) <= 4000, "drivers before 530 take 4 KB of arguments");
    if (shape.blocks == 0) return;
    AllowSharedBytes(reinterpret_cast<const void*>(kernel), shape.shared_bytes);
    const size_t blocks =
        std::min(shape.blocks, multiprocessors_ * geometry_.blocks_per_multiprocessor);
    Run(name, [&] {
      LaunchKernel<Parameters...>(kernel, static_cast<unsigned>(blocks), shape.threads,
                                  shape.shared_bytes, arguments...);
      return cudaGetLastError();
    });
  }

  // For a library's kernels.
  void Run(const char* name, const std::function<cudaError_t()>& launch) const;

 private:
  void CopyBytesIn(std::span<const std::byte> bytes, void* destination) const;
  void CopyBytesOut(const void* source, std::span<std::byte> bytes) const;
  void AllowSharedBytes(const void* kernel, size_t bytes) const;
  template <typename Free>
  void FreeWith(Free free) const noexcept;
  void ReportFailedRelease() const;

  const Context& context_;
  int ordinal_;
  LaunchGeometry geometry_;
  std::string implementation_;
  size_t multiprocessors_ = 0;
  size_t max_shared_bytes_ = 0;
  mutable Staging staging_;
  mutable std::set<const void*> kernels_with_more_shared_;
  mutable cudaError_t failed_release_ = cudaSuccess;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
