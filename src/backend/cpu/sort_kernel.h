#pragma once

#include <cstdint>
#include <span>

#include "src/backend/cpu/simd_target.h"

namespace reproboost::cpu {

void SortKeys(SimdTarget target, std::span<uint32_t> keys);
void SortKeys(SimdTarget target, std::span<uint64_t> keys);

}  // namespace reproboost::cpu
