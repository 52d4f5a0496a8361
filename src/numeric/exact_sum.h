// A correctly rounded sum of doubles, whatever their order.
//
// The accumulator is one integer in units of 2^-1074, long enough for any double. Its 30-bit
// digits each sit in an int64, so terms are added without carrying, and partial sums from threads,
// devices or workers merge by adding words.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "src/numeric/float_bits.h"

namespace reproboost {

inline constexpr int kDigitBits = 30;
// 2,098 bits hold a double and 64 more any number of them.
inline constexpr int kDigitCount = 73;
// Three more words count the terms that are not finite.
inline constexpr int kPositiveInfinityWord = kDigitCount;
inline constexpr int kNegativeInfinityWord = kDigitCount + 1;
inline constexpr int kNanWord = kDigitCount + 2;
inline constexpr int kSumWordCount = kDigitCount + 3;

// Calls add(word, amount) for each word that `term` changes; |amount| < 2^30.
template <typename Add>
RB_HOST_DEVICE void SplitIntoWords(double term, Add add) {
  constexpr uint64_t kHiddenBit = uint64_t{1} << kDoubleFractionBits;
  constexpr uint64_t kDigitMask = (uint64_t{1} << kDigitBits) - 1;
  const auto bits = BitCast<uint64_t>(term);
  const uint64_t fraction = bits & (kHiddenBit - 1);
  const int sign = 1 - 2 * static_cast<int>(bits >> 63);
  const int exponent = BiasedExponent(term);
  if (exponent == 0x7FF) {
    const int infinity = sign > 0 ? kPositiveInfinityWord : kNegativeInfinityWord;
    add(fraction == 0 ? infinity : kNanWord, 1);
    return;
  }
  const uint64_t significand = exponent == 0 ? fraction : fraction | kHiddenBit;
  const int position = exponent == 0 ? 0 : exponent - 1;
  const int word = position / kDigitBits;
  const int shift = position % kDigitBits;
  const uint64_t upper = significand >> (kDigitBits - shift);
  add(word, sign * static_cast<int32_t>((significand << shift) & kDigitMask));
  add(word + 1, sign * static_cast<int32_t>(upper & kDigitMask));
  add(word + 2, sign * static_cast<int32_t>(upper >> kDigitBits));
}

class ExactSum {
 public:
  using Words = std::array<int64_t, kSumWordCount>;

  // Call Merge at least once every 2^32 terms: it carries, which keeps the words from overflowing.
  void Add(double term) {
    SplitIntoWords(term, [this](int word, int32_t amount) { words_[word] += amount; });
  }
  void Merge(const Words& words);
  const Words& words() const { return words_; }
  // Whether every term was.
  bool IsFinite() const {
    return (words_[kPositiveInfinityWord] | words_[kNegativeInfinityWord] | words_[kNanWord]) == 0;
  }

  // Rounded to nearest-even. As with Python's math.fsum, a NaN or an infinity among the terms is
  // the result, and infinities of both signs or a sum beyond the range of a double are errors.
  double Round() const;

 private:
  Words words_{};
};

}  // namespace reproboost
