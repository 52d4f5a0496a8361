// The passes that a Dataset and its row keys need, over features that already lie on the device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/cuda/device.h"
#include "src/data/fingerprint.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Both require dataset.on_device().
std::vector<SetHash> HashDeviceFeatures(const Device& device, const Dataset& dataset,
                                        std::span<const uint32_t> ranks);
FeatureFingerprints FingerprintDeviceFeatures(const Device& device, const Dataset& dataset,
                                              std::span<const uint32_t> ranks);

}  // namespace reproboost::RB_CUDA_NAMESPACE
