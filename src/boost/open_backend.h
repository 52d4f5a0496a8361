#pragma once

#include <memory>

#include "src/backend/backend.h"
#include "src/boost/params.h"

namespace reproboost {

// The back end for that device, or an error: never another device. The first use of a device in a
// process checks it against known answers.
std::unique_ptr<Backend> OpenBackend(DeviceChoice device, const Context& context);

// Features that stay on their GPU.
std::shared_ptr<const BatchSource> BorrowFromDevice(const DeviceMatrix& matrix);

}  // namespace reproboost
