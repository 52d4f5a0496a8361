// The CUDA back end, behind an interface that needs no CUDA headers.
#pragma once

#include <cstddef>
#include <memory>

#include "src/backend/backend.h"

namespace reproboost {

// How work is laid out on the device. No result depends on it, and tests vary it to show that.
struct LaunchGeometry {
  unsigned block_threads = 256;       // A multiple of 32, up to 256.
  unsigned histogram_threads = 1024;  // A multiple of 32, up to 1024.
  size_t blocks_per_multiprocessor = 8;
  size_t histogram_shared_bytes = ~size_t{0};  // The device's limit applies too.
  size_t histogram_min_rows = 2048;            // Per block, to be worth a flush of shared memory.
  size_t upload_values = size_t{1} << 22;      // Per copy to the device.
  size_t page_bytes = ~size_t{0};  // Of a table at once. Half the free memory is a limit too.
};

namespace gpu {

// Throws kNoDevice, with the reason, if there is no such device or it is too old. The context must
// outlive the back end.
std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry = {});

// Features that stay where they are. The matrix's ordinal is filled in.
std::shared_ptr<const BatchSource> BorrowFeatures(DeviceMatrix matrix,
                                                  const LaunchGeometry& geometry = {});

}  // namespace gpu
}  // namespace reproboost
