// The CUDA back end, behind an interface that needs no CUDA headers.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "src/backend/backend.h"

namespace reproboost {

struct KernelTime {
  size_t launches = 0;
  double seconds = 0;
};

// How work is laid out on the device. No result depends on it, and tests vary it to show that.
struct LaunchGeometry {
  unsigned block_threads = 256;       // A multiple of 32, up to 256.
  unsigned histogram_threads = 1024;  // A multiple of 32, up to 1024.
  size_t blocks_per_multiprocessor = 8;
  size_t histogram_shared_bytes = ~size_t{0};  // The device's limit applies too.
  size_t histogram_min_rows = 2048;            // Per block, to be worth a flush of shared memory.
  size_t upload_values = size_t{1} << 22;      // Per copy to the device.
  size_t page_bytes = ~size_t{0};  // Of a table at once. Half the free memory is a limit too.
  size_t short_column = size_t{1} << 17;  // Up to this, one block sorts a column.
  bool explores_trees = true;             // If not, the grower asks for each level.
  size_t first_tree_splits = 1023;        // A larger tree makes room, and starts again.
  size_t leaves_ahead = 32;               // Under lossguide, how many to split at once.
  // If set, each kernel is waited for, and its time is added here under its name.
  std::map<std::string, KernelTime>* kernel_times = nullptr;
};

namespace gpu {

// Throws kNoDevice, with the reason, if there is no such device or it is too old. The context must
// outlive the back end.
std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry = {});

// Both first wait for the work that any stream may still be doing on the arrays.
//
// The features are in a GPU's memory, where they stay, or in pinned memory. The per-row arrays may
// also be in plain memory.
void BorrowArrays(const DenseBatch& features, DatasetInputs& inputs,
                  const LaunchGeometry& geometry = {});
// To the host, where its elements follow one another without a gap. The mask is not read.
void CopyArray(const ArrayView& array, void* out);

}  // namespace gpu
}  // namespace reproboost
