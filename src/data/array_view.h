#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <ranges>
#include <span>
#include <type_traits>

#include "src/runtime/error.h"

namespace reproboost {

enum class ElementType : int32_t {
  kFloat32,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kLongDouble,
};

inline bool IsIntegerType(ElementType type) {
  return type >= ElementType::kInt8 && type <= ElementType::kUInt64;
}

// Calls visit with a zero of the C++ type that `type` names.
template <typename Visit>
void VisitElementType(ElementType type, Visit visit) {
  switch (type) {
      // clang-format off
    case ElementType::kFloat32: return visit(float{});
    case ElementType::kFloat64: return visit(double{});
    case ElementType::kInt8: return visit(int8_t{});
    case ElementType::kInt16: return visit(int16_t{});
    case ElementType::kInt32: return visit(int32_t{});
    case ElementType::kInt64: return visit(int64_t{});
    case ElementType::kUInt8: return visit(uint8_t{});
    case ElementType::kUInt16: return visit(uint16_t{});
    case ElementType::kUInt32: return visit(uint32_t{});
    case ElementType::kUInt64: return visit(uint64_t{});
    case ElementType::kLongDouble: return visit(0.0L);
      // clang-format on
  }
  Reject("unknown element type ", static_cast<int>(type));
}

template <typename T>
constexpr ElementType ElementTypeOf() {
  using enum ElementType;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? kFloat32 : kFloat64;
  constexpr bool kSigned = std::is_signed_v<T>;
  if (sizeof(T) == 1) return kSigned ? kInt8 : kUInt8;
  if (sizeof(T) == 2) return kSigned ? kInt16 : kUInt16;
  if (sizeof(T) == 4) return kSigned ? kInt32 : kUInt32;
  return kSigned ? kInt64 : kUInt64;
}

// The caller's numbers where they lie, in host memory, at any stride and alignment. Converting
// them here, not in the caller, keeps the caller's rounding mode out of the result.
struct ArrayView {
  const void* data = nullptr;
  size_t size = 0;
  ptrdiff_t stride = 0;  // In bytes.
  ElementType type = ElementType::kFloat32;
  const uint8_t* mask = nullptr;  // If set, a byte for each element; nonzero makes it NaN.

  template <std::ranges::contiguous_range Values>
  static ArrayView Of(const Values& values) {
    using T = std::ranges::range_value_t<Values>;
    return {std::ranges::data(values), std::ranges::size(values), sizeof(T), ElementTypeOf<T>()};
  }

  bool IsInteger() const { return IsIntegerType(type) && mask == nullptr; }

  // Fills `out` with the elements from `first` on.
  template <typename T>
  void CopyTo(size_t first, std::span<T> out) const {
    VisitElementType(type, [&](auto element) {
      const ptrdiff_t step = stride;
      const char* source = static_cast<const char*>(data) + static_cast<ptrdiff_t>(first) * step;
      const auto convert = [&](ptrdiff_t known_step) {
        for (size_t i = 0; i < out.size(); ++i) {
          std::memcpy(&element, source + static_cast<ptrdiff_t>(i) * known_step, sizeof(element));
          out[i] = static_cast<T>(element);  // NOLINT(bugprone-signed-char-misuse)
        }
      };
      // With a constant step the loop vectorises.
      step == sizeof(element) ? convert(sizeof(element)) : convert(step);
    });
    for (size_t i = 0; mask != nullptr && i < out.size(); ++i) {
      if (mask[first + i] != 0) out[i] = std::numeric_limits<T>::quiet_NaN();
    }
  }
};

}  // namespace reproboost
