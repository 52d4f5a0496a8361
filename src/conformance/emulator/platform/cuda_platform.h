// As much of CUDA as the kernels use, for a host compiler. The names are CUDA's, in a namespace of
// their own, so that one program can hold the real back end too.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "src/conformance/emulator/scheduler.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define RB_CUDA_NAMESPACE emulated_gpu
#define CUDART_VERSION 12000
#define __global__
#define __device__
#define __launch_bounds__(threads)

namespace reproboost::emulated_gpu {

using emulator::blockDim;
using emulator::blockIdx;
using emulator::gridDim;
using emulator::threadIdx;

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorLaunchFailure,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaDeviceAttr {
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
};
struct Event;
using cudaEvent_t = Event*;
inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventDisableTiming = 2;

// Fresh and freed memory hold garbage, and a copy must have its device side within one allocation.
// See stream.h for when work runs.
cudaError_t cudaMalloc(void** memory, size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes);
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory);
cudaError_t cudaStreamSynchronize(std::nullptr_t stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* ordinal);
cudaError_t cudaSetDevice(int ordinal);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal);
cudaError_t cudaGetLastError();
const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int bytes);

void RunKernel(const void* kernel, unsigned blocks, unsigned threads, size_t shared_bytes,
               std::function<void()> body);
// As CUB's calls do, it only asks for the bytes that it needs if there is no scratch memory.
cudaError_t RunLibraryCall(void* scratch, size_t& bytes, size_t needed, std::function<void()> body);

template <typename... Parameters>
void LaunchKernel(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                  size_t shared_bytes, Parameters... arguments) {
  RunKernel(reinterpret_cast<const void*>(kernel), blocks, threads, shared_bytes,
            [=] { kernel(arguments...); });
}

inline void* SharedMemory() { return emulator::BlockMemory(); }

inline std::string ImplementationName(int /*major*/, int /*minor*/) { return "cuda-emulated"; }

inline void __syncthreads(int site = __builtin_LINE()) { emulator::BlockBarrier(site); }

inline void __syncwarp(int site = __builtin_LINE()) { emulator::WarpExchange(0, site); }

template <typename T>
T Opaque(T value) {
  return value;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((uint64_t{high} << 32 | low) >> shift % 32);
}

inline int __popc(unsigned bits) { return std::popcount(bits); }

inline int __ffs(int bits) { return __builtin_ffs(bits); }

template <typename T>
T atomicAdd(T* address, T amount) {
  emulator::Yield();
  const T before = *address;
  *address = before + amount;
  return before;
}

template <typename T>
T atomicMax(T* address, T value) {
  emulator::Yield();
  const T before = *address;
  *address = before > value ? before : value;
  return before;
}

template <typename T>
T atomicOr(T* address, T bits) {
  emulator::Yield();
  return std::exchange(*address, *address | bits);
}

template <typename T>
T atomicCAS(T* address, T expected, T value) {
  emulator::Yield();
  return std::exchange(*address, *address == expected ? value : T{*address});
}

// The mask is taken to be the whole warp, the only one that the kernels use.
template <typename Integer>
  requires std::is_integral_v<Integer>
Integer __shfl_sync(unsigned /*mask*/, Integer value, int lane, int site = __builtin_LINE()) {
  return static_cast<Integer>(emulator::WarpExchange(value, site)[lane % emulator::kLanes]);
}

inline unsigned __ballot_sync(unsigned /*mask*/, bool vote, int site = __builtin_LINE()) {
  const auto& votes = emulator::WarpExchange(vote ? 1 : 0, site);
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < emulator::kLanes; ++lane) lanes |= votes[lane] << lane;
  return lanes;
}

}  // namespace reproboost::emulated_gpu
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
