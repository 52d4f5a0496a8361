// A dense table's codes column by column, each column in as few bytes as it needs. Whatever reads
// one column of many rows takes these: a row of codes would cost it a whole sector of the cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>
#include "src/backend/cuda/device_buffer.h"
#include "src/backend/cuda/sorted_columns.h"
#include "src/rules/bins.h"

namespace reproboost::RB_CUDA_NAMESPACE {

struct CodeColumn {
  void* codes;
  BinStorage storage;

  template <typename Visit>
  __device__ void With(size_t row, Visit visit) const {
    if (storage == BinStorage::kDense8) return visit(static_cast<uint8_t*>(codes)[row]);
    if (storage == BinStorage::kDense16) return visit(static_cast<uint16_t*>(codes)[row]);
    visit(static_cast<uint32_t*>(codes)[row]);
  }
};

struct ColumnCodesView {
  const CodeColumn* columns;

  __device__ BinIndex CodeAt(size_t row, size_t column, ColumnBins /*bins*/) const {
    BinIndex code = 0;
    columns[column].With(row, [&](BinIndex own) { code = own; });
    return code;
  }
};

// They are a second copy of the table, so they are given up if they would crowd the device.
class ColumnCodes {
 public:
  ColumnCodes(const Device& device, const Dataset& dataset);

  // The next columns, from the keys that were collected for their cuts.
  void Add(Range columns, const Cuts& cuts, const ColumnKeys& keys);
  // Reads the features for those that are still lacking.
  void AddRest(const Cuts& cuts);

  // After that.
  bool is_kept() const { return is_kept_; }
  ColumnCodesView view() const { return {columns_.data()}; }

 private:
  template <typename ForEachTile>
  void Bin(Range columns, const Cuts& cuts, ForEachTile for_each_tile);

  const Device& device_;
  const Dataset& dataset_;
  bool is_kept_;
  size_t bytes_left_;
  size_t added_ = 0;
  std::vector<DeviceBuffer<std::byte>> memory_;
  DeviceBuffer<CodeColumn> columns_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
