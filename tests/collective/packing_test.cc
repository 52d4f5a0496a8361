#include "src/collective/packing.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "src/conformance/problems/random.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

using Words = std::vector<int64_t>;

Message Packed(const Words& words) {
  Message message;
  Pack(words, message);
  return message;
}

Words Unpacked(const Message& message, Unpacking how, Words words) {
  Unpack(message, how, words);
  return words;
}

// Of that many bits, shifted, with a sign in every other lane, and one in `sparsity` not zero.
Words RandomWords(size_t count, unsigned bits, unsigned shift, size_t sparsity, Random& random) {
  Words words(count);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t draw = random.Below(sparsity) == 0 ? random.Next() : 0;
    const uint64_t word =
        i % 2 == 0 ? static_cast<int64_t>(draw) >> (64 - bits) : draw >> (64 - bits);
    words[i] = static_cast<int64_t>(word << shift);
  }
  return words;
}

TEST(Packing, KeepsWordsOfEveryWidthShiftAndNumber) {
  Random random(1);
  for (unsigned bits = 1; bits <= 64; ++bits) {
    for (unsigned shift = 0; shift < 64; shift += 7) {
      for (const size_t sparsity : {1, 2, 50}) {
        const Words words = RandomWords(random.Below(400), bits, shift, sparsity, random);
        ASSERT_EQ(Unpacked(Packed(words), Unpacking::kReplace, Words(words.size(), 7)), words);
      }
    }
  }
}

TEST(Packing, AddsWithWrappingAndTakesTheLargerOfNegativeAndZero) {
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  const Message message = Packed({kMost, -1, 0, kLeast});
  EXPECT_EQ(Unpacked(message, Unpacking::kAdd, {1, 1, -5, 0}), Words({kLeast, 0, -5, kLeast}));
  EXPECT_EQ(Unpacked(message, Unpacking::kMax, {1, -2, -5, 3}), Words({kMost, -1, 0, 3}));
}

TEST(Packing, TakesLittleMoreThanTheBitsOfTheWordsThatAreNotZero) {
  Random random(2);
  constexpr size_t kCount = 12'800;
  for (const size_t sparsity : {1, 4}) {
    const Words words = RandomWords(kCount, 20, 30, sparsity, random);
    const size_t needed = (kCount - std::ranges::count(words, 0)) * 20 / 8;
    const size_t heads = kCount / 64 * (sparsity == 1 ? 2 : 11);
    EXPECT_LE(Packed(words).size(), needed + heads + 8);
  }
  EXPECT_EQ(Packed(Words(kCount)).size(), kCount / 64 + 8);
}

TEST(Packing, RefusesAMessageOfAnotherLength) {
  Random random(3);
  const Words words = RandomWords(300, 33, 2, 3, random);
  const Message whole = Packed(words);
  for (size_t size = 0; size < whole.size() + 3; ++size) {
    Message other = whole;
    other.resize(size);
    if (other != whole) {
      EXPECT_THAT([&] { Unpacked(other, Unpacking::kAdd, words); }, FailsWith("damaged"));
    }
  }
}

// The sanitizers watch this one.
TEST(Packing, AChangedByteIsRefusedOrReadWithinBounds) {
  Random random(4);
  const Words words = RandomWords(150, 40, 0, 2, random);
  size_t refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    Message message = Packed(words);
    message[random.Below(message.size())] = random.Next();
    try {
      Unpacked(message, Unpacking::kAdd, words);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace reproboost
