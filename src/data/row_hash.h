// What identifies a row, whatever its place, its container or the order of its columns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/dataset.h"
#include "src/numeric/float_bits.h"
#include "src/numeric/hash.h"

namespace reproboost {

// A row's content is a set of cells, each of which is one of these two elements.
RB_HOST_DEVICE uint64_t NumberCell(uint32_t rank, float value) {
  return (uint64_t{rank} << 32) | BitCast<uint32_t>(value);
}
// `identity` is an integer category's value, or the hash of a text.
RB_HOST_DEVICE uint64_t CategoryCell(uint32_t rank, uint64_t identity) {
  return Extend(Mix(rank), identity);
}

// For each row, the hash of the features that it has.
std::vector<SetHash> HashFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                                  const Context& context);

// Adds each row's labels, weight and base margins to the hash of its features.
std::vector<SetHash> WithRowData(std::vector<SetHash> hashes, const RowData& data,
                                 const Context& context);

// Of the multiset of the rows that have weight, over all workers.
uint64_t Fingerprint(std::span<const SetHash> contents, const RowData& data);

}  // namespace reproboost
