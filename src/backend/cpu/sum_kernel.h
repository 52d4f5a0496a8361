// Sums over plain arrays of floats: of their values, and of their hashes.
#pragma once

#include <cstdint>
#include <span>

#include "src/backend/cpu/simd_target.h"
#include "src/data/fingerprint.h"
#include "src/numeric/exact_sum.h"

namespace reproboost::cpu {

// Equals sum.Add on each.
void AddFloats(SimdTarget target, std::span<const float> terms, ExactSum& sum);

// AddNumberFingerprints, compiled for the target.
NumberFingerprinter NumberFingerprinterFor(SimdTarget target);

}  // namespace reproboost::cpu
