// A team's work, by one thread.
#pragma once

#include <cstddef>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/vector_work.h"
#include "src/objective/query_pairs.h"
#include "src/objective/query_score.h"

namespace reproboost::cpu {

// For the items of the range, one after another. These are compiled for each kind of work.
template <typename Work>
void RunAlone(SimdTarget target, const Work& work, Range items, std::byte* scratch);

void SortWords(uint64_t* keys, size_t count);

}  // namespace reproboost::cpu
