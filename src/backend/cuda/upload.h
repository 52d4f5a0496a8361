// Streams a dataset's canonical values to the device, a tile at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "src/backend/cuda/device_buffer.h"
#include "src/backend/cuda/matrix_reader.h"
#include "src/data/dataset.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// A SparseTile on the device.
struct DeviceSparseTile {
  Range rows;
  size_t size;
  const size_t* offsets;
  const uint32_t* columns;
  const float* values;
};

inline size_t TileRows(const Device& device, size_t row_values) {
  return CeilDiv(device.geometry().upload_values, std::max<size_t>(row_values, 1));
}

template <typename Visit>
void ForEachRowTile(const Device& device, const Dataset& dataset, size_t row_values, Visit visit,
                    WeightlessRows weightless = WeightlessRows::kHide) {
  const size_t tile_rows = TileRows(device, row_values);
  dataset.ForEachBatch(
      [&](const BatchReader& reader) {
        for (size_t index = 0; index < reader.rows().ChunkCount(tile_rows); ++index) {
          device.context().Poll();
          visit(reader, reader.rows().Chunk(tile_rows, index));
        }
      },
      weightless);
}

template <typename Visit>
void ForEachDenseTile(const Device& device, const Dataset& dataset, Range columns, Visit visit,
                      WeightlessRows weightless = WeightlessRows::kHide) {
  if (const DeviceMatrix* matrix = dataset.on_device()) {
    MatrixReader(device, *matrix, dataset.Rules(WeightlessRows::kShow),
                 weightless == WeightlessRows::kHide ? &dataset : nullptr)
        .ForEachTile(columns, visit);
    return;
  }
  DeviceBuffer<float> values(device);
  ForEachRowTile(
      device, dataset, columns.size(),
      [&](const BatchReader& reader, Range rows) {
        const size_t size = rows.size() * columns.size();
        device.FillIn(size, values.EnsureSize(size), [&](float* staged) {
          // Enough tasks for all threads, also in a short tile of a wide table.
          const size_t task_rows =
              CeilDiv(size_t{1} << 16, kStripRows * columns.size()) * kStripRows;
          device.context().ParallelForChunks(rows, task_rows, [&](Range part, size_t /*thread*/) {
            reader.ReadDense(part, columns, staged + (part.begin - rows.begin), rows.size());
          });
        });
        visit(DeviceDenseTile{rows, size, values.data()});
      },
      weightless);
}

// The visitor also gets the number of entries in earlier tiles. There are never more than
// `entries` in all.
template <typename Visit>
void ForEachSparseTile(const Device& device, const Dataset& dataset, Range columns, size_t entries,
                       Visit visit) {
  SparseTile staging;
  DeviceBuffer<size_t> offsets(device);
  DeviceBuffer<uint32_t> indices(device);
  DeviceBuffer<float> values(device);
  size_t seen = 0;
  const size_t row_values = dataset.census().longest_row;
  ForEachRowTile(device, dataset, row_values, [&](const BatchReader& reader, Range rows) {
    reader.ReadSparse(rows, columns, staging);
    const size_t size = staging.values.size();
    if (seen + size > entries) RejectChangedFeatures();
    visit(DeviceSparseTile{rows, size, offsets.Upload(staging.offsets),
                           indices.Upload(staging.columns), values.Upload(staging.values)},
          seen);
    seen += size;
  });
  if (seen != entries) RejectChangedFeatures();
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
