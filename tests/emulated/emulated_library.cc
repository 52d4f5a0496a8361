// These definitions are linked first, so the real back end is left out and device=cuda reaches the
// emulator. Tests in Python can then hand the library arrays that are "on a GPU".
#include <cuda_platform.h>

#include <cstdio>
#include <cstring>
#include <vector>

#include "src/c_api/reproboost.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/emulator/stream.h"
#include "src/conformance/emulator/usage.h"

namespace reproboost::gpu {

std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry) {
  return emulated_gpu::MakeBackend(context, ordinal, geometry);
}

void BorrowArrays(const DenseBatch& features, DatasetInputs& inputs,
                  const LaunchGeometry& geometry) {
  emulated_gpu::BorrowArrays(features, inputs, geometry);
}

void CopyArray(const ArrayView& array, void* out) { emulated_gpu::CopyArray(array, out); }

}  // namespace reproboost::gpu

namespace cuda = reproboost::emulated_gpu;

extern "C" {

// As a producer on a stream of its own: the memory holds garbage until that has been waited for.
RB_API void* RbTestProduce(const char* bytes, size_t size, int ordinal, int is_pinned) {
  void* memory = nullptr;
  cuda::cudaSetDevice(ordinal);
  (is_pinned != 0 ? cuda::cudaMallocHost : cuda::cudaMalloc)(&memory, size + 1);
  cuda::cudaSetDevice(0);
  reproboost::emulator::EnqueueElsewhere(
      [=, copy = std::vector(bytes, bytes + size)] { std::memcpy(memory, copy.data(), size); });
  return memory;
}

// As much of NVIDIA's driver as the GPU kit calls, for its rehearsal.
// NOLINTBEGIN(readability-identifier-naming)
RB_API int cuInit(unsigned /*flags*/) { return 0; }
RB_API int cuDeviceGet(int* /*device*/, int /*ordinal*/) { return 0; }
RB_API int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
RB_API int cuCtxSetCurrent(void* /*context*/) { return 0; }
RB_API int cuCtxSynchronize() { return cuda::cudaDeviceSynchronize(); }
RB_API int cuMemGetInfo_v2(size_t* free, size_t* all) { return cuda::cudaMemGetInfo(free, all); }
RB_API int cuMemFree_v2(void* memory) { return cuda::cudaFree(memory); }

RB_API int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "The emulator");
  return 0;
}

RB_API int cuMemAlloc_v2(void** memory, size_t bytes) {
  cuda::cudaMalloc(memory, bytes);
  return cuda::cudaGetLastError();  // The driver leaves no error behind for the runtime.
}

RB_API int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
  return cuda::cudaMemcpy(to, from, bytes, cuda::cudaMemcpyHostToDevice);
}
// NOLINTEND(readability-identifier-naming)

RB_API size_t RbTestBytesMoved() {
  return reproboost::emulator::usage.bytes_up + reproboost::emulator::usage.bytes_down;
}
}
