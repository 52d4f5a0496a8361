// Puts a table in a GPU's memory, as CuPy would hand it over.
#pragma once

#include <memory>

#include "src/data/dataset.h"

namespace reproboost {

// Each takes arrays without gaps. It moves the features and the per-row arrays of `inputs` to the
// device, has the back end borrow them from there, and returns their memory.
namespace gpu {
std::shared_ptr<void> MoveToDevice(DenseBatch features, DatasetInputs& inputs);
}

namespace emulated_gpu {
std::shared_ptr<void> MoveToDevice(DenseBatch features, DatasetInputs& inputs);
}

}  // namespace reproboost
