#pragma once

#include <cstddef>
#include "src/backend/cuda/device_buffer.h"
#include "src/backend/cuda/resident_rows.h"
#include "src/data/batch_reader.h"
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
  // Throws if the matrix is on another device. The rules' own weights are not read: if `hiding` is
  // given, its rows of weight zero read as missing. A code that its dictionary lacks reads as -1.
  MatrixReader(const Device& device, const DeviceMatrix& matrix, const ReadRules& rules,
               const RowData* hiding);

  // Reads these columns of all rows, a tile at a time.
  template <typename Visit>
  void ForEachTile(Range columns, Visit visit) {
    const Range all{0, rows_};
    const size_t tile_rows = CeilDiv(device_.geometry().upload_values, columns.size());
    for (size_t index = 0; index < all.ChunkCount(tile_rows); ++index) {
      device_.context().Poll();
      visit(Read(all.Chunk(tile_rows, index), columns));
    }
  }

  void Survey(ResidualSurvey& survey) const;

  // On the device. Null if no row is hidden.
  const float* hiding_weights() const { return hiding_ ? hiding_->weights : nullptr; }

 private:
  DeviceDenseTile Read(Range rows, Range columns);

  const Device& device_;
  size_t rows_;
  float missing_;
  ResidentRows hiding_;
  DeviceBuffer<ArrayView> columns_{device_};
  DeviceBuffer<size_t> recoding_starts_{device_};
  DeviceBuffer<float> recodings_{device_};
  DeviceBuffer<float> values_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
