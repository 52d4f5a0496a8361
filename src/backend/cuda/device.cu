#include "src/backend/cuda/device.h"

#include <cstring>
#include <memory>
#include <utility>
#include "src/runtime/error.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

int Attribute(cudaDeviceAttr attribute, int ordinal) {
  int value = 0;
  Check(cudaDeviceGetAttribute(&value, attribute, ordinal), "query the device");
  return value;
}

auto RecordedEvent() {
  const auto destroy = [](cudaEvent_t own) {
    if (cudaEventDestroy(own) != cudaSuccess) cudaGetLastError();
  };
  cudaEvent_t event = nullptr;
  Check(cudaEventCreateWithFlags(&event, cudaEventDefault), "make an event");
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, decltype(destroy)> owner(event, destroy);
  Check(cudaEventRecord(event), "record an event");
  return owner;
}

}  // namespace

Device::Scope::Scope(const Device& device) : own_(device.ordinal_) {
  Check(cudaGetDevice(&previous_), "find the current device");
  Check(cudaSetDevice(own_), "select the device");
}

Device::Scope::~Scope() {
  // The other device may be closed to this process, which must not fail our next launch.
  if (previous_ != own_ && cudaSetDevice(previous_) != cudaSuccess) cudaGetLastError();
}

Device::Device(const Context& context, int ordinal, const LaunchGeometry& geometry)
    : context_(context), ordinal_(ordinal), geometry_(geometry) {
  RequireDevice(ordinal);
  const int major = Attribute(cudaDevAttrComputeCapabilityMajor, ordinal);
  const int minor = Attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
  if (major * 10 + minor < 75) {
    Fail(ErrorKind::kNoDevice, "no usable GPU: cuda:", ordinal, " has compute capability ", major,
         ".", minor, ", and 7.5 or later is needed");
  }
  implementation_ = ImplementationName(major, minor);
  multiprocessors_ = Attribute(cudaDevAttrMultiProcessorCount, ordinal);
  max_shared_bytes_ = Attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
}

template <typename Free>
void Device::FreeWith(Free free) const noexcept {
  int previous = ordinal_;
  cudaError_t status = cudaGetDevice(&previous);
  if (status == cudaSuccess) status = cudaSetDevice(ordinal_);
  if (status == cudaSuccess) status = free();
  const bool has_returned = previous == ordinal_ || cudaSetDevice(previous) == cudaSuccess;
  // Or it would be blamed on the next launch, maybe another library's.
  if (status != cudaSuccess || !has_returned) cudaGetLastError();
  if (failed_release_ == cudaSuccess) failed_release_ = status;
}

// Nothing follows that could report a failure, and no result depends on this.
Device::~Device() {
  FreeWith([&] { return staging_.Release(); });
}

size_t Device::PageBytes() const {
  const Scope scope(*this);
  size_t free_bytes = 0;
  size_t all_bytes = 0;
  Check(cudaMemGetInfo(&free_bytes, &all_bytes), "measure the free memory");
  return std::min(geometry_.page_bytes, free_bytes / 2);
}

void* Device::Allocate(size_t bytes) const {
  ReportFailedRelease();
  void* memory = nullptr;
  const cudaError_t status = bytes == 0 ? cudaSuccess : cudaMalloc(&memory, bytes);
  if (status != cudaSuccess) Check(status, Concat("allocate ", bytes, " bytes").c_str());
  return memory;
}

void Device::Release(void* memory) const noexcept {
  FreeWith([=] {
    // A kernel may still be using it, and CUDA does not promise that freeing waits.
    const cudaError_t waited = cudaStreamSynchronize(nullptr);
    const cudaError_t freed = cudaFree(memory);
    return waited == cudaSuccess ? freed : waited;
  });
}

// Freeing waits for the device, so this may be the failure of an earlier kernel.
void Device::ReportFailedRelease() const {
  Check(std::exchange(failed_release_, cudaSuccess), "finish its work and free memory");
}

void Device::CopyBytesIn(std::span<const std::byte> bytes, void* destination) const {
  constexpr size_t kTaskBytes = size_t{1} << 20;
  const Range all{0, bytes.size()};
  const size_t chunk_bytes = geometry_.upload_values * sizeof(float);
  for (size_t index = 0; index < all.ChunkCount(chunk_bytes); ++index) {
    const Range chunk = all.Chunk(chunk_bytes, index);
    FillIn(chunk.size(), static_cast<std::byte*>(destination) + chunk.begin,
           [&](std::byte* staged) {
             context_.ParallelForChunks(chunk, kTaskBytes, [&](Range part, size_t /*thread*/) {
               std::memcpy(staged + (part.begin - chunk.begin), &bytes[part.begin], part.size());
             });
           });
  }
}

void Device::CopyBytesOut(const void* source, std::span<std::byte> bytes) const {
  ReportFailedRelease();
  if (bytes.empty()) return;
  Check(cudaMemcpy(bytes.data(), source, bytes.size(), cudaMemcpyDeviceToHost),
        "run a kernel or copy its result");
  staging_.NoteIdle();
}

void Device::AllowSharedBytes(const void* kernel, size_t bytes) const {
  constexpr size_t kDefaultLimit = size_t{48} << 10;
  if (bytes <= kDefaultLimit || kernels_with_more_shared_.contains(kernel)) return;
  // Always the device's limit, so that trainings in other threads cannot lower it.
  Check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(max_shared_bytes_)),
        "reserve shared memory");
  kernels_with_more_shared_.insert(kernel);
}

void Device::Run(const char* name, const std::function<cudaError_t()>& launch) const {
  if (geometry_.kernel_times == nullptr) return Check(launch(), name);
  const auto before = RecordedEvent();
  Check(launch(), name);
  const auto after = RecordedEvent();
  float milliseconds = 0;
  Check(cudaEventSynchronize(after.get()), name);
  Check(cudaEventElapsedTime(&milliseconds, before.get(), after.get()), "time a kernel");
  KernelTime& total = (*geometry_.kernel_times)[name];
  total = {total.launches + 1, total.seconds + milliseconds / 1e3};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
