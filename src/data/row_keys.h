// The keys by which rows are sampled.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/collective/workers.h"
#include "src/numeric/hash.h"
#include "src/runtime/context.h"

namespace reproboost {

// From the content and the index among identical rows, over all workers. Those rows are alike to
// every tree, so it does not matter which of them gets which key.
std::vector<uint64_t> KeysFromContent(std::span<const SetHash> contents, Workers& workers,
                                      const Context& context);
std::vector<uint64_t> KeysFromIds(std::span<const uint64_t> ids);

}  // namespace reproboost
