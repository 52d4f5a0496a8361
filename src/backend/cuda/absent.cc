// Stands in for the CUDA back end in a build without it.
#include "src/backend/cuda/cuda_backend.h"
#include "src/runtime/error.h"

namespace reproboost::gpu {
namespace {

[[noreturn]] void Refuse() {
  Fail(ErrorKind::kNoDevice, "no usable GPU: this build has no CUDA back end, as it is for Arm or ",
       "for a machine without an NVIDIA driver");
}

}  // namespace

std::unique_ptr<Backend> MakeBackend(const Context& /*context*/, int /*ordinal*/,
                                     const LaunchGeometry& /*geometry*/) {
  Refuse();
}

void BorrowArrays(const DenseBatch& /*features*/, DatasetInputs& /*inputs*/,
                  const LaunchGeometry& /*geometry*/) {
  Refuse();
}

void CopyArray(const ArrayView& /*array*/, void* /*out*/) { Refuse(); }

}  // namespace reproboost::gpu
