// Row keys and fingerprints, on the device. `data` holds the dataset's rows there.
#pragma once

#include <cstdint>
#include <span>
#include "src/backend/cuda/device_buffer.h"
#include "src/data/fingerprint.h"
#include "src/data/row_keys.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// The same as RowKeysOf.
void MakeRowKeysOn(const Device& device, const Dataset& dataset, const RowView& data,
                   std::span<const uint32_t> ranks, QueryOrder order, DeviceBuffer<uint64_t>& keys);

// The same as FingerprintOnHost. Requires dataset.on_device().
Fingerprints FingerprintOn(const Device& device, const Dataset& dataset, const RowView& data,
                           std::span<const uint32_t> ranks);

}  // namespace reproboost::RB_CUDA_NAMESPACE
