#pragma once

#include <memory>

#include "src/backend/backend.h"
#include "src/boost/params.h"

namespace reproboost {

// The back end for that device, or an error: never another device. The first use of a device in a
// process checks it against known answers.
std::unique_ptr<Backend> OpenBackend(DeviceChoice device, const Context& context);

// As in cuda_backend.h.
void BorrowDeviceArrays(const DenseBatch& features, DatasetInputs& inputs);
void CopyFromDevice(const ArrayView& array, void* out);

}  // namespace reproboost
