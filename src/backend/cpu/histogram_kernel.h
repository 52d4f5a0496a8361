// Adds one limb of some rows' gradients to a panel's part of a histogram.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/node_rows.h"
#include "src/backend/cpu/simd_target.h"
#include "src/numeric/fixed_point.h"
#include "src/runtime/bit_set.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// One thread's working memory.
struct HistogramScratch {
  HostBuffer<std::byte> chunk;
  HostBuffer<LimbSum> pairs;
};

struct HistogramJob {
  NodeRows rows;
  const Limb* gradients;   // By row.
  const BitWord* columns;  // The others may be left out. Null for all.
  LimbSum* sums;           // From the panel's first slot.
  HistogramScratch* scratch;
};

void Accumulate(SimdTarget target, const Panel& panel, const HistogramJob& job);

}  // namespace reproboost::cpu
