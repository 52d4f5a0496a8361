#include "src/boost/open_backend.h"

#include <array>
#include <atomic>

#include "src/backend/cpu/cpu_backend.h"
#include "src/backend/cuda/cuda_backend.h"
#include "src/boost/known_answers.h"

namespace reproboost {
namespace {

std::unique_ptr<Backend> MakeBackend(DeviceChoice device, const Context& context) {
  return device.cuda_ordinal ? gpu::MakeBackend(context, *device.cuda_ordinal)
                             : cpu::MakeBackend(context);
}

// Without a lock, which a fork could leave held. Threads that race both run the check.
void CheckOnce(DeviceChoice device) {
  static std::array<std::atomic<bool>, 64> passed;
  const size_t place = device.cuda_ordinal.value_or(-1) + size_t{1};
  if (place < passed.size() && passed[place]) return;
  const Context context(1);
  RequireKnownAnswers(*MakeBackend(device, context), context);
  if (place < passed.size()) passed[place] = true;
}

}  // namespace

std::unique_ptr<Backend> OpenBackend(DeviceChoice device, const Context& context) {
  CheckOnce(device);
  return MakeBackend(device, context);
}

void BorrowDeviceArrays(const DenseBatch& features, DatasetInputs& inputs) {
  gpu::BorrowArrays(features, inputs);
}

void CopyFromDevice(const ArrayView& array, void* out) { gpu::CopyArray(array, out); }

}  // namespace reproboost
