// The work done on each row before a tree is grown.
#pragma once

#include <span>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/probe.h"
#include "src/objective/loss.h"
#include "src/rules/grid_rule.h"
#include "src/rules/tree_sample.h"

namespace reproboost::cpu {

void ComputeGradients(SimdTarget target, const Loss& loss, const GradientJob& job, Range rows);

void AddVotes(SimdTarget target, std::span<const float> g, std::span<const float> h,
              ExponentVotes& votes);

// Writes one limb of each row, and returns their sum.
LimbSum RoundGradients(SimdTarget target, std::span<const float> g, std::span<const float> h,
                       Grid grid, int limb, Limb* out);

// Zeroes the limbs of rows outside the sample, and returns the sum of the rest.
LimbSum DropUnsampled(SimdTarget target, RowSample sample, std::span<const uint64_t> keys,
                      Limb* limbs);

// Here, so that they test the code that the compiler made for the gradients' target and flags.
void EvaluateProbes(SimdTarget target, Probe probe, std::span<const float> inputs, float* out);

}  // namespace reproboost::cpu
