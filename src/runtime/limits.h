// The largest inputs that are taken. docs/limits.md lists them; a release may raise one, but never
// lower it.
#pragma once

#include <cstddef>

namespace reproboost {

// Over all workers, as the sums of a limb must not overflow.
inline constexpr size_t kMaxRows = (size_t{1} << 32) - 1;
// Even an empty column takes memory, and a stray index in a sparse file can declare billions.
inline constexpr size_t kMaxColumns = size_t{1} << 26;
// Over all columns, with one more each for missing values.
inline constexpr size_t kMaxSlots = (size_t{1} << 31) - 1;
// In one column. XGBoost's limit: a float32 holds every code below it.
inline constexpr size_t kMaxCategories = size_t{1} << 24;

// Classes, targets or quantiles.
inline constexpr size_t kMaxOutputs = size_t{1} << 20;
inline constexpr size_t kMaxParallelTrees = size_t{1} << 20;
// XGBoost walks a tree by recursion, and numbers its nodes in 31 bits.
inline constexpr size_t kMaxDepth = size_t{1} << 14;
inline constexpr size_t kMaxNodes = (size_t{1} << 31) - 1;

inline constexpr size_t kMaxModelBytes = size_t{8} << 30;
// Of lists and objects, which parsers read by recursion. A model has about 8 levels.
inline constexpr size_t kMaxNesting = 64;

inline constexpr size_t kMaxThreads = 1024;

}  // namespace reproboost
