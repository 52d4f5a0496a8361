// Puts a table in a GPU's memory, row by row, as CuPy would hand it over.
#pragma once

#include <memory>
#include <span>

#include "src/data/batch.h"

namespace reproboost {

struct DeviceCopy {
  std::shared_ptr<void> memory;
  std::shared_ptr<const BatchSource> features;
};

namespace gpu {
DeviceCopy CopyToDevice(std::span<const double> cells, size_t columns);
}

namespace emulated_gpu {
DeviceCopy CopyToDevice(std::span<const double> cells, size_t columns);
}

}  // namespace reproboost
