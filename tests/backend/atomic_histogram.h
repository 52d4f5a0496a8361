// The usual GPU histogram, one atomic addition a row, as a control. Sum is float or int32_t.
#pragma once

#include <cstdint>
#include <span>

#include "src/runtime/context.h"

namespace reproboost::gpu {
template <typename Sum>
void AtomicHistogram(const Context& context, std::span<const uint32_t> bins,
                     std::span<const Sum> values, std::span<Sum> sums);
}

namespace reproboost::emulated_gpu {
template <typename Sum>
void AtomicHistogram(const Context& context, std::span<const uint32_t> bins,
                     std::span<const Sum> values, std::span<Sum> sums);
}
