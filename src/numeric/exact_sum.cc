#include "src/numeric/exact_sum.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/numeric/wide_integer.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// Leaves every digit in [0, 2^30) but the highest, which takes the sign.
void Carry(ExactSum::Words& words) {
  for (int digit = 0; digit + 1 < kDigitCount; ++digit) {
    words[digit + 1] += words[digit] >> kDigitBits;
    words[digit] &= (int64_t{1} << kDigitBits) - 1;
  }
}

double RoundMagnitude(const ExactSum::Words& digits) {
  int top = kDigitCount - 1;
  while (top > 0 && digits[top] == 0) --top;

  // Four digits give at least 91 bits, so one more bit can stand for all the lower digits.
  const int bottom = std::max(top - 3, 0);
  Int128 leading = 0;
  for (int digit = top; digit >= bottom; --digit) leading = (leading << kDigitBits) | digits[digit];
  for (int digit = 0; digit < bottom; ++digit) leading |= digits[digit] != 0 ? 1 : 0;

  // Scaling cannot round again: a denormal result has under 53 bits and was exact.
  constexpr int kUnitExponent = -1074;
  return std::ldexp(ToDouble(leading), bottom * kDigitBits + kUnitExponent);
}

}  // namespace

void ExactSum::Merge(const Words& words) {
  for (int word = 0; word < kSumWordCount; ++word) words_[word] += words[word];
  Carry(words_);
}

double ExactSum::Round() const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (words_[kPositiveInfinityWord] != 0 && words_[kNegativeInfinityWord] != 0) {
    Reject("the sum is undefined: its terms include both inf and -inf");
  }
  if (words_[kNanWord] != 0) return std::numeric_limits<double>::quiet_NaN();
  if (words_[kPositiveInfinityWord] != 0) return kInfinity;
  if (words_[kNegativeInfinityWord] != 0) return -kInfinity;

  Words digits = words_;
  Carry(digits);
  const bool negative = digits[kDigitCount - 1] < 0;
  if (negative) {
    for (int64_t& digit : digits) digit = -digit;
    Carry(digits);
  }
  const double magnitude = RoundMagnitude(digits);
  if (magnitude == kInfinity) Fail(ErrorKind::kOverflow, "the sum is too large for a float64");
  return negative ? -magnitude : magnitude;
}

}  // namespace reproboost
