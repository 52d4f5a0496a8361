#include "src/boost/open_backend.h"

#include <mutex>
#include <optional>
#include <set>

#include "src/backend/cpu/cpu_backend.h"
#include "src/backend/cuda/cuda_backend.h"
#include "src/boost/known_answers.h"

namespace reproboost {
namespace {

std::unique_ptr<Backend> MakeBackend(DeviceChoice device, const Context& context) {
  return device.cuda_ordinal ? gpu::MakeBackend(context, *device.cuda_ordinal)
                             : cpu::MakeBackend(context);
}

void CheckOnce(DeviceChoice device) {
  static std::mutex mutex;
  static std::set<std::optional<int>> passed;
  const std::scoped_lock lock(mutex);
  if (passed.contains(device.cuda_ordinal)) return;
  // A context of its own: the caller's hooks must not run while the lock is held.
  const Context context(1);
  RequireKnownAnswers(*MakeBackend(device, context), context);
  passed.insert(device.cuda_ordinal);
}

}  // namespace

std::unique_ptr<Backend> OpenBackend(DeviceChoice device, const Context& context) {
  CheckOnce(device);
  return MakeBackend(device, context);
}

std::shared_ptr<const BatchSource> BorrowFromDevice(const DeviceMatrix& matrix) {
  return gpu::BorrowFeatures(matrix);
}

}  // namespace reproboost
