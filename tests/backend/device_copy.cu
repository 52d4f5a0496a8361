#include "tests/backend/device_copy.h"

#include "src/backend/cuda/device.h"
#ifndef __CUDACC__
#include "src/conformance/emulator/emulated_backend.h"
#endif

namespace reproboost::RB_CUDA_NAMESPACE {

DeviceCopy CopyToDevice(std::span<const double> cells, size_t columns) {
  const auto buffer = std::make_shared<DeviceBuffer<double>>();
  const DeviceMatrix matrix{buffer->Upload(cells),
                            ElementType::kFloat64,
                            cells.size() / columns,
                            columns,
                            static_cast<ptrdiff_t>(columns * sizeof(double)),
                            sizeof(double)};
  return {buffer, BorrowFeatures(matrix, {.upload_values = 777})};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
