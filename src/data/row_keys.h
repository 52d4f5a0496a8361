// The keys by which rows are sampled.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/dataset.h"
#include "src/numeric/hash.h"

namespace reproboost {

// `copy` numbers identical rows, over all workers. Those are alike to every tree, so it does not
// matter which of them gets which key.
RB_HOST_DEVICE uint64_t KeyOfContent(SetHash content, uint64_t copy) {
  return Extend(content.Folded(), copy);
}

RB_HOST_DEVICE uint64_t KeyOfId(uint64_t id) { return Mix(id); }

// Whether a row's place in its query is part of its content, as it is under position debiasing.
enum class QueryOrder { kIgnored, kIsData };

// From the ids if there are any, and else from the content, which takes in that of the row's query.
std::vector<uint64_t> RowKeysOf(const Dataset& dataset, std::span<const uint32_t> ranks,
                                const Context& context, QueryOrder order = QueryOrder::kIgnored);

}  // namespace reproboost
