#pragma once

#include <cstddef>

#include "src/backend/cuda/device.h"
#include "src/data/residuals.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Canonical values, column by column.
struct DeviceDenseTile {
  Range rows;
  size_t size;
  const float* values;
};

// What a BatchReader is to the host: it reads features that already lie on the device.
class MatrixReader {
 public:
  // Throws if the matrix is on another device.
  MatrixReader(const Device& device, const DeviceMatrix& matrix, float missing,
               std::span<const float> hiding_weights = {});

  // Reads these columns of all rows, a tile at a time.
  template <typename Visit>
  void ForEachTile(Range columns, Visit visit) {
    const Range all{0, matrix_.rows};
    const size_t tile_rows = CeilDiv(device_.geometry().upload_values, columns.size());
    for (size_t index = 0; index < all.ChunkCount(tile_rows); ++index) {
      device_.context().Poll();
      visit(Read(all.Chunk(tile_rows, index), columns));
    }
  }

  // The matrix must have passed a read, which checks it.
  void Survey(ResidualSurvey& survey) const;

 private:
  DeviceDenseTile Read(Range rows, Range columns);

  const Device& device_;
  DeviceMatrix matrix_;
  float missing_;
  DeviceBuffer<float> weights_;
  DeviceBuffer<float> values_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
