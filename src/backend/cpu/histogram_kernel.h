// Adds one limb of some rows' gradients to a histogram.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "src/backend/cpu/simd_target.h"
#include "src/data/dataset.h"
#include "src/numeric/fixed_point.h"
#include "src/rules/bins.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// The dense kernel reads whole blocks of columns, so this many codes must follow the last row.
inline constexpr size_t kBlockColumns = 8;
// The most that it takes at once.
inline constexpr size_t kPanelColumns = 64;

// One thread's working memory.
struct HistogramScratch {
  HostBuffer<std::byte> codes;
  HostBuffer<Limb> gradients;
};

struct HistogramJob {
  std::span<const ColumnBins> columns;
  std::span<const RowIndex> rows;
  const Limb* gradients;  // By row.
  LimbSum* histogram;
  HistogramScratch* scratch;
};

// Dense codes must lie row by row.
void Accumulate(SimdTarget target, const BinsView& bins, const HistogramJob& job);

}  // namespace reproboost::cpu
