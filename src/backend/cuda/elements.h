#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include "src/backend/cuda/threads.h"
#include "src/data/array_view.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Calls visit(element) in the array's own type, which CheckReadable has passed.
template <typename Visit>
__device__ void VisitElement(const ArrayView& array, size_t index, Visit visit) {
  const char* place =
      static_cast<const char*>(array.data) + static_cast<ptrdiff_t>(index) * array.stride;
  const auto as = [&]<typename Element>(Element /*zero*/) {
    visit(*reinterpret_cast<const Element*>(place));
  };
  switch (array.type) {
      // clang-format off
    case ElementType::kFloat64: return as(double{});
    case ElementType::kInt8: return as(int8_t{});
    case ElementType::kInt16: return as(int16_t{});
    case ElementType::kInt32: return as(int32_t{});
    case ElementType::kInt64: return as(int64_t{});
    case ElementType::kUInt8: return as(uint8_t{});
    case ElementType::kUInt16: return as(uint16_t{});
    case ElementType::kUInt32: return as(uint32_t{});
    case ElementType::kUInt64: return as(uint64_t{});
    default: return as(float{});
      // clang-format on
  }
}

__device__ inline bool IsMasked(const ArrayView& array, size_t index) {
  return array.mask != nullptr && array.mask[index] != 0;
}

template <typename Number>
__device__ Number ElementAs(const ArrayView& array, size_t index) {
  Number value{};
  // NOLINTNEXTLINE(bugprone-signed-char-misuse)
  VisitElement(array, index, [&](auto element) { value = static_cast<Number>(element); });
  return value;
}

inline size_t ElementBytes(ElementType type) {
  size_t bytes = 0;
  VisitElementType(type, [&](auto element) { bytes = sizeof(element); });
  return bytes;
}

inline void CheckReadable(const ArrayView& array) {
  if (array.type == ElementType::kLongDouble) Reject("a GPU cannot read long double");
  if ((reinterpret_cast<uintptr_t>(array.data) | array.stride) % ElementBytes(array.type) != 0) {
    Reject("data on a GPU must be aligned to the size of its elements");
  }
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
