#include "src/collective/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "src/runtime/error.h"
#include "src/runtime/range.h"

// A lane is a byte for its width, and unless that is 0, a byte for its shift, perhaps a mask of the
// words that it keeps, and their bits. The high bit of each of the two bytes is a flag.

namespace reproboost {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kLaneWords = 64;
constexpr unsigned kHasMask = 0x80;   // With the width.
constexpr unsigned kIsSigned = 0x80;  // With the shift.
// A word's bits, wherever they start in a byte, move in one load or store. So wider ones are whole.
constexpr unsigned kWidestUnaligned = 56;
constexpr size_t kSlack = sizeof(uint64_t);  // After the last lane, for that load or store.

uint64_t LowBits(size_t count) { return count == 0 ? 0 : ~uint64_t{0} >> (64 - count); }

// Calls visit(first, count) for each, whose words are those at first, first + 2, and so on.
template <typename Visit>
void ForEachLane(size_t words, Visit visit) {
  for (size_t start = 0; start < words; start += 2 * kLaneWords) {
    const size_t both = std::min(words - start, 2 * kLaneWords);
    visit(start, CeilDiv(both, size_t{2}));
    if (both > 1) visit(start + 1, both / 2);
  }
}

uint8_t* PackLane(const int64_t* lane, size_t count, uint8_t* out) {
  uint64_t bits = 0;
  uint64_t magnitudes = 0;
  uint64_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const int64_t word = lane[2 * i];
    bits |= word;
    magnitudes |= word ^ (word >> 63);
    kept |= uint64_t{word != 0} << i;
  }
  if (bits == 0) {
    *out = 0;
    return out + 1;
  }
  const bool is_signed = bits >> 63 != 0;
  const unsigned shift = std::countr_zero(bits);
  unsigned width = std::bit_width(magnitudes >> shift) + (is_signed ? 1 : 0);
  if (width > kWidestUnaligned) width = 64;
  // A few zeros are shorter than the mask.
  const bool has_mask = (count - std::popcount(kept)) * width > kLaneWords;
  *out++ = width | (has_mask ? kHasMask : 0);
  *out++ = shift | (is_signed ? kIsSigned : 0);
  if (has_mask) {
    std::memcpy(out, &kept, sizeof(kept));
    out += sizeof(kept);
  }

  const uint64_t own_bits = LowBits(width);
  uint64_t pending = 0;
  unsigned filled = 0;
  for (uint64_t left = has_mask ? kept : LowBits(count); left != 0; left &= left - 1) {
    const int64_t word = lane[2 * static_cast<size_t>(std::countr_zero(left))];
    pending |= (static_cast<uint64_t>(word >> shift) & own_bits) << filled;
    std::memcpy(out, &pending, sizeof(pending));
    filled += width;
    const unsigned bytes = filled / 8;
    out += bytes;
    pending = pending >> (4 * bytes) >> (4 * bytes);  // One shift by 64 would be undefined.
    filled %= 8;
  }
  return out + (filled > 0 ? 1 : 0);
}

class LaneReader {
 public:
  explicit LaneReader(std::span<const uint8_t> packed) : rest_(packed) {}

  // Calls take(index, word) for at least each word that is not zero.
  template <typename Take>
  void Read(size_t count, Take take) {
    const unsigned width_and_flag = *Next(1);
    const unsigned width = width_and_flag & ~kHasMask;
    if (width == 0) return;
    const unsigned shift_and_flag = *Next(1);
    const unsigned shift = shift_and_flag & ~kIsSigned;
    uint64_t kept = LowBits(count);
    if ((width_and_flag & kHasMask) != 0) std::memcpy(&kept, Next(sizeof(kept)), sizeof(kept));
    Require((width <= kWidestUnaligned || width == 64) && shift < 64 && kept <= LowBits(count));

    const uint8_t* bits = Next(CeilDiv(size_t{width} * std::popcount(kept), size_t{8}));
    const uint64_t own_bits = LowBits(width);
    const uint64_t sign = (shift_and_flag & kIsSigned) != 0 ? uint64_t{1} << (width - 1) : 0;
    for (size_t place = 0; kept != 0; kept &= kept - 1, place += width) {
      uint64_t word = 0;
      std::memcpy(&word, bits + place / 8, sizeof(word));
      word = (((word >> place % 8) & own_bits) ^ sign) - sign;
      take(static_cast<size_t>(std::countr_zero(kept)), word << shift);
    }
  }

  void RequireEnd() const { Require(rest_.size() == kSlack); }

 private:
  static void Require(bool is_sound) {
    if (!is_sound) Fail(ErrorKind::kWorker, "a message from another worker is damaged");
  }

  const uint8_t* Next(size_t bytes) {
    Require(rest_.size() >= bytes + kSlack);
    const uint8_t* start = rest_.data();
    rest_ = rest_.subspan(bytes);
    return start;
  }

  std::span<const uint8_t> rest_;
};

void AddPacked(std::span<const uint8_t> packed, std::span<int64_t> words) {
  LaneReader reader(packed);
  ForEachLane(words.size(), [&](size_t first, size_t count) {
    reader.Read(count, [lane = &words[first]](size_t index, uint64_t word) {
      lane[2 * index] = static_cast<int64_t>(lane[2 * index] + word);
    });
  });
  reader.RequireEnd();
}

}  // namespace

void Pack(std::span<const int64_t> words, Message& message) {
  std::array<uint8_t, 2 + sizeof(uint64_t) * (1 + kLaneWords) + kSlack> lane{};
  message.reserve(message.size() + words.size_bytes() + words.size() / 8 + lane.size());
  ForEachLane(words.size(), [&](size_t first, size_t count) {
    message.insert(message.end(), lane.data(), PackLane(&words[first], count, lane.data()));
  });
  message.resize(message.size() + kSlack);
}

void Unpack(std::span<const uint8_t> packed, Unpacking how, std::span<int64_t> words) {
  if (how != Unpacking::kMax) {
    if (how == Unpacking::kReplace) std::ranges::fill(words, 0);
    return AddPacked(packed, words);
  }
  std::vector<int64_t> theirs(words.size());
  AddPacked(packed, theirs);
  std::ranges::transform(words, theirs, words.begin(), std::ranges::max);
}

}  // namespace reproboost
