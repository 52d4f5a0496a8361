#include "src/backend/cpu/sort_kernel.h"

#include <algorithm>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/sort_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/sort/vqsort-inl.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

template <typename Key>
void Sort(std::span<Key> keys) {
#if !VQSORT_ENABLED
  std::ranges::sort(keys);
#else
  hwy::HWY_NAMESPACE::VQSortStatic(keys.data(), keys.size(), hwy::SortAscending());
#endif
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void SortKeys(SimdTarget target, std::span<uint32_t> keys) {
  RB_DISPATCH(target, Sort<uint32_t>)(keys);
}

void SortKeys(SimdTarget target, std::span<uint64_t> keys) {
  RB_DISPATCH(target, Sort<uint64_t>)(keys);
}

}  // namespace reproboost::cpu
#endif
