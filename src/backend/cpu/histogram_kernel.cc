// A histogram is far larger than the first-level cache, so the dense kernel does not add whole
// rows. It turns a chunk of rows' codes into their *places* in the histogram, a group of columns
// at a time, and adds group after group. A value then takes two loads, an addition and a store.
// Meanwhile it asks for the next chunk's rows, so that memory and arithmetic work at once.
#include "src/backend/cpu/histogram_kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <new>
#include <utility>
#include <variant>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/histogram_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

constexpr size_t kChunkRows = 2048;
constexpr size_t kMostGroups = kPanelColumns / kGroupColumns;
// A place counts words and not slots, as that is the largest scale that an address can have.
constexpr size_t kWordsPerSlot = sizeof(LimbSum) / sizeof(int64_t);

#if HWY_TARGET == HWY_SCALAR
using Pair = LimbSum;
Pair Widen(const Limb& limb) { return limb.As<int64_t>(); }
Pair SumWith(Pair pair, const int64_t* slot) { return {pair.g + slot[0], pair.h + slot[1]}; }
void Put(Pair pair, int64_t* slot) {
  slot[0] = pair.g;
  slot[1] = pair.h;
}
#elif HWY_TARGET_IS_SVE
namespace hn = hwy::HWY_NAMESPACE;
// SVE's own vectors have no size, so an array cannot hold them.
using Pair = int64_t __attribute__((vector_size(sizeof(LimbSum))));
HWY_INLINE Pair Widen(const Limb& limb) { return Pair{limb.g, limb.h}; }
HWY_INLINE Pair SumWith(Pair pair, const int64_t* slot) { return pair + Pair{slot[0], slot[1]}; }
HWY_INLINE void Put(Pair pair, int64_t* slot) { std::memcpy(slot, &pair, sizeof(pair)); }
#else
namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::Full128<int64_t>;
using Pair = hn::Vec<Wide>;
HWY_INLINE Pair Widen(const Limb& limb) {
  return PromoteTo(Wide(), LoadU(hn::Full64<int32_t>(), &limb.g));
}
HWY_INLINE Pair SumWith(Pair pair, const int64_t* slot) { return Add(pair, Load(Wide(), slot)); }
HWY_INLINE void Put(Pair pair, int64_t* slot) { Store(pair, Wide(), slot); }
#endif

// The wanted ones of some neighbouring columns.
template <typename Code, typename Place>
struct Group {
  using Places = std::array<Place, kGroupColumns>;
  static constexpr size_t kRowBytes = kGroupColumns * sizeof(Code);

  void Add(size_t index, size_t first_slot) {
    for (size_t byte = 0; byte < sizeof(Place); ++byte) {
      constexpr uint8_t kZero = 0x80;
      sources[width * sizeof(Place) + byte] =
          byte < sizeof(Code) ? index * sizeof(Code) + byte : kZero;
    }
    origins[width++] = static_cast<Place>(first_slot * kWordsPerSlot);
  }

  HWY_INLINE void Locate(const std::byte* own, Places& places) const {
    const auto* row = reinterpret_cast<const Code*>(own);
#if HWY_TARGET != HWY_SCALAR
    if constexpr (sizeof(Places) == 16) {
      const hn::Full128<uint8_t> bytes;
      const hn::Full128<Place> d;
      const auto given = ResizeBitCast(bytes, LoadU(hn::FixedTag<Code, kGroupColumns>(), row));
      const auto codes = BitCast(d, hn::TableLookupBytesOr0(given, LoadU(bytes, sources.data())));
      return StoreU(hn::Add(hn::Add(codes, codes), LoadU(d, origins.data())), d, places.data());
    }
#endif
    for (size_t j = 0; j < width; ++j) {
      places[j] = origins[j] + kWordsPerSlot * row[sources[j * sizeof(Place)] / sizeof(Code)];
    }
  }

  std::array<uint8_t, sizeof(Places)> sources{};  // Of each byte of the codes, once widened.
  Places origins{};
  size_t width = 0;
};

// Twice as many columns, each with few slots. Two of them share a slot for each pair of their
// codes, which halves the additions.
struct PairedGroup {
  static constexpr size_t kRowBytes = 2 * kGroupColumns;
  static constexpr size_t kCodes = 16;
  static constexpr size_t kPairSlots = kCodes * kCodes;

  HWY_INLINE void Locate(const std::byte* own, std::array<uint16_t, kGroupColumns>& places) const {
    static_assert(std::endian::native == std::endian::little);
    using Words = uint16_t __attribute__((vector_size(kRowBytes)));
    Words pairs;
    std::memcpy(&pairs, own, sizeof(pairs));
    const Words origins = (Words{0, 1, 2, 3, 4, 5, 6, 7} + first_pair) * kPairSlots;
    const Words found = (origins + ((pairs & 0x0F) | (pairs >> 4 & 0xF0))) * kWordsPerSlot;
    std::memcpy(places.data(), &found, sizeof(found));
  }

  uint16_t first_pair = 0;
  size_t width = 0;
};

template <typename Place>
struct Chunk {
  // Off a power of two, or the groups would compete for the same cache sets.
  using Places = std::array<std::array<Place, kGroupColumns>, kChunkRows + 12>;

  alignas(64) std::array<Places, kMostGroups> places;
  std::array<Limb, kChunkRows> gradients;
  std::array<RowIndex, kChunkRows> rows;
};

// Rows to fetch ahead of their use.
struct Lookahead {
  const std::byte* codes;
  size_t row_bytes;
  const Limb* gradients;
  std::span<const RowIndex> rows;

  HWY_INLINE void Fetch(size_t row) const {
    __builtin_prefetch(codes + row * row_bytes, 0, 1);
    __builtin_prefetch(codes + (row + 1) * row_bytes - 1, 0, 1);
    __builtin_prefetch(gradients + row, 0, 1);
  }
};

// Returns how many rows it has kept, as those outside the sample have nothing to add. The number of
// groups is a constant, so that a row takes straight code.
template <size_t kCount, typename AnyGroup, typename Place>
HWY_NOINLINE size_t Gather(std::span<const AnyGroup> given, Lookahead own, Chunk<Place>& chunk) {
  if constexpr (kCount > 1) {
    if (given.size() < kCount) return Gather<kCount - 1>(given, own, chunk);
  }
  std::array<AnyGroup, kCount> groups;
  std::copy_n(given.begin(), kCount, groups.begin());
  size_t kept = 0;
  for (const size_t row : own.rows) {
    const std::byte* codes = own.codes + row * own.row_bytes;
    const auto gradient = reproboost::BitCast<uint64_t>(own.gradients[row]);
    for (size_t group = 0; group < kCount; ++group) {
      groups[group].Locate(codes + group * AnyGroup::kRowBytes, chunk.places[group][kept]);
    }
    chunk.gradients[kept] = reproboost::BitCast<Limb>(gradient);
    kept += gradient != 0 ? 1 : 0;
  }
  return kept;
}

// All loads come before the stores, whose addresses a load may have to wait for.
template <size_t kWidth, typename Place>
HWY_INLINE void AddRow(const std::array<Place, kGroupColumns>& given, const Limb& gradient,
                       int64_t* words) {
  const Pair addend = Widen(gradient);
  std::array<size_t, kWidth> places;
  std::array<Pair, kWidth> sums;
  for (size_t j = 0; j < kWidth; ++j) {
    places[j] = given[j];
    sums[j] = SumWith(addend, words + places[j]);
  }
  for (size_t j = 0; j < kWidth; ++j) Put(sums[j], words + places[j]);
}

// Fetches one row of `next` for every few that it adds, and returns those that are left.
template <size_t kWidth, typename Place>
HWY_NOINLINE std::span<const RowIndex> AddGroup(size_t width,
                                                const std::array<Place, kGroupColumns>* places,
                                                std::span<const Limb> gradients, int64_t* words,
                                                const Lookahead next) {
  if constexpr (kWidth > 1) {
    if (width < kWidth) return AddGroup<kWidth - 1>(width, places, gradients, words, next);
  }
  constexpr size_t kRowsPerFetch = 4;
  const size_t fetches = std::min(next.rows.size(), gradients.size() / kRowsPerFetch);
  const Limb* gradient = gradients.data();
  for (const RowIndex row : next.rows.first(fetches)) {
    next.Fetch(row);
    for (size_t step = 0; step < kRowsPerFetch; ++step)
      AddRow<kWidth>(*places++, *gradient++, words);
  }
  while (gradient != std::to_address(gradients.end()))
    AddRow<kWidth>(*places++, *gradient++, words);
  return next.rows.subspan(fetches);
}

template <typename Place, typename Code, typename AnyGroup>
void AddChunks(DenseBinsView<Code> bins, std::span<const AnyGroup> groups, const HistogramJob& job,
               LimbSum* sums) {
  job.scratch->chunk.EnsureSize(sizeof(Chunk<Place>));
  Chunk<Place>& chunk = *new (job.scratch->chunk.data()) Chunk<Place>;
  NodeRows rest = job.rows;
  Lookahead own{reinterpret_cast<const std::byte*>(bins.codes), bins.row_stride * sizeof(Code),
                job.gradients, rest.TakeInto(chunk.rows)};
  for (const RowIndex row : own.rows) own.Fetch(row);
  while (!own.rows.empty()) {
    const size_t kept =
        Gather<kPanelColumns * sizeof(Code) / AnyGroup::kRowBytes>(groups, own, chunk);
    own.rows = rest.TakeInto(chunk.rows);
    Lookahead next = own;
    for (size_t group = 0; group < groups.size(); ++group) {
      if (groups[group].width == 0) continue;
      next.rows = AddGroup<kGroupColumns>(groups[group].width, chunk.places[group].data(),
                                          {chunk.gradients.data(), kept},
                                          reinterpret_cast<int64_t*>(sums), next);
    }
    for (const RowIndex row : next.rows) next.Fetch(row);
  }
}

template <typename Place, typename Code>
void AddDense(DenseBinsView<Code> bins, const Panel& panel, const HistogramJob& job) {
  std::array<Group<Code, Place>, kMostGroups> groups;
  size_t count = 0;
  for (size_t i = 0; i < panel.columns.size(); ++i) {
    if (job.columns != nullptr && !HasBit(job.columns, panel.columns.begin + i)) continue;
    groups[i / kGroupColumns].Add(i % kGroupColumns, panel.local_bins[i].first_slot);
    count = i / kGroupColumns + 1;
  }
  if (count > 0)
    AddChunks<Place, Code, Group<Code, Place>>(bins, {groups.data(), count}, job, job.sums);
}

// The pairs' slots must be cleared and summed up again, which the rows should outweigh.
bool PairsPay(const Panel& panel, const HistogramJob& job) {
  return job.rows.size() >= 2 * PairedGroup::kPairSlots && job.columns == nullptr &&
         std::ranges::all_of(panel.local_bins, [](const ColumnBins& bins) {
           return bins.slots() <= PairedGroup::kCodes;
         });
}

// A last column without a partner pairs with whatever follows it, which its sums do not depend on.
void AddInPairs(DenseBinsView<uint8_t> bins, const Panel& panel, const HistogramJob& job) {
  constexpr size_t kCodes = PairedGroup::kCodes;
  const Range pairs{0, CeilDiv(panel.columns.size(), 2)};
  std::array<PairedGroup, kMostGroups / 2> groups;
  for (size_t i = 0; i < pairs.ChunkCount(kGroupColumns); ++i) {
    groups[i] = {static_cast<uint16_t>(i * kGroupColumns), pairs.Chunk(kGroupColumns, i).size()};
  }
  job.scratch->pairs.EnsureSize(pairs.size() * PairedGroup::kPairSlots);
  LimbSum* joint = job.scratch->pairs.data();
  std::fill_n(joint, pairs.size() * PairedGroup::kPairSlots, LimbSum{});
  AddChunks<uint16_t, uint8_t, PairedGroup>(bins, {groups.data(), pairs.ChunkCount(kGroupColumns)},
                                            job, joint);

  for (size_t column = 0; const ColumnBins& own : panel.local_bins) {
    const LimbSum* square = joint + column / 2 * PairedGroup::kPairSlots;
    const size_t own_stride = column++ % 2 == 0 ? 1 : kCodes;
    for (size_t code = 0; code < own.slots(); ++code) {
      auto* slot = reinterpret_cast<int64_t*>(job.sums + own.first_slot + code);
      Pair sum = SumWith(Widen({}), slot);
      for (size_t other = 0; other < kCodes; ++other) {
        sum = SumWith(sum, &square[code * own_stride + other * (kCodes + 1 - own_stride)].g);
      }
      Put(sum, slot);
    }
  }
}

template <typename Code>
void AddRows(DenseBinsView<Code> bins, const Panel& panel, const HistogramJob& job) {
  constexpr size_t kShortPlaces = std::numeric_limits<uint16_t>::max() + size_t{1};
  if constexpr (sizeof(Code) == 1) {
    static_assert(kPanelColumns * 256 * kWordsPerSlot <= kShortPlaces);
    PairsPay(panel, job) ? AddInPairs(bins, panel, job) : AddDense<uint16_t>(bins, panel, job);
  } else if constexpr (sizeof(Code) == 2) {
    panel.slots.size() * kWordsPerSlot <= kShortPlaces ? AddDense<uint16_t>(bins, panel, job)
                                                       : AddDense<uint32_t>(bins, panel, job);
  } else {
    AddDense<uint32_t>(bins, panel, job);
  }
}

void AddRows(SparseBinsView bins, const Panel& panel, const HistogramJob& job) {
  LimbSum* HWY_RESTRICT sums = job.sums;
  const size_t first_slot = panel.slots.begin;
  constexpr size_t kStripRows = 256;
  constexpr size_t kWaitingValues = 32;
  std::array<RowIndex, kStripRows> strip;
  std::array<std::pair<SlotIndex, RowIndex>, kWaitingValues> waiting;
  size_t added = 0;
  size_t seen = 0;
  // Slots lie far apart, so each value waits in line while its slot is fetched.
  const auto add_oldest = [&]() HWY_ATTR {
    const auto [slot, row] = waiting[added++ % kWaitingValues];
    auto* words = reinterpret_cast<int64_t*>(sums + slot);
    Put(SumWith(Widen(job.gradients[row]), words), words);
  };
  for (NodeRows rest = job.rows; rest.size() > 0;) {
    for (const RowIndex row : rest.TakeInto(strip)) {
      if (job.gradients[row].IsZero()) continue;
      const Range entries = bins.Entries(row);
      for (size_t entry = entries.begin; entry < entries.end; ++entry) {
        if (seen - added == kWaitingValues) add_oldest();
        const auto slot = static_cast<SlotIndex>(bins.slots[entry] - first_slot);
        __builtin_prefetch(sums + slot, 1);
        waiting[seen++ % kWaitingValues] = {slot, row};
      }
    }
  }
  while (added < seen) add_oldest();
}

template <typename View>
void Accumulate(View bins, const Panel& panel, const HistogramJob& job) {
  AddRows(bins, panel, job);
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void Accumulate(SimdTarget target, const Panel& panel, const HistogramJob& job) {
  std::visit(
      [&]<typename View>(View view) { RB_DISPATCH(target, Accumulate<View>)(view, panel, job); },
      panel.codes);
}

}  // namespace reproboost::cpu
#endif
