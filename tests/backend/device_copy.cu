#include "tests/backend/device_copy.h"

#include <vector>

#include "src/backend/cuda/device_buffer.h"
#ifndef __CUDACC__
#include "src/conformance/emulator/emulated_backend.h"
#endif

namespace reproboost::RB_CUDA_NAMESPACE {

std::shared_ptr<void> MoveToDevice(DenseBatch features, DatasetInputs& inputs) {
  struct Memory {
    Context context{1};
    Device device{context, 0, {}};
    std::vector<DeviceBuffer<char>> arrays;
  };
  const auto memory = std::make_shared<Memory>();
  const auto move = [&](ArrayView& array) {
    array.data = memory->arrays.emplace_back(memory->device)
                     .Upload({static_cast<const char*>(array.data), array.size * array.stride});
  };
  for (auto* arrays : {&features.columns, &inputs.rows.labels, &inputs.rows.base_margins}) {
    for (ArrayView& array : *arrays) move(array);
  }
  for (auto* array : {&inputs.rows.weights, &inputs.rows.ids}) {
    if (*array) move(**array);
  }
  BorrowArrays(features, inputs, {.upload_values = 777});
  return memory;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
