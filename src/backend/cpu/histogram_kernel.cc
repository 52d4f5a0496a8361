// A histogram is far larger than the first-level cache, so the dense kernel does not add whole
// rows. It gathers a chunk of rows into blocks of a few columns, and adds block after block.
// Meanwhile it asks for the next chunk's rows, so that memory and arithmetic work at once.
#include "src/backend/cpu/histogram_kernel.h"

#include <algorithm>
#include <array>
#include <cstring>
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
constexpr size_t kPrefetchRows = 48;
// Off a power of two, or the blocks would compete for the same cache sets.
constexpr size_t kBlockStride = (kChunkRows + 8) * kBlockColumns;

// A row's g and h, widened once and added to many slots.
class Addend {
 public:
#if HWY_TARGET == HWY_SCALAR
  explicit Addend(const Limb& limb) : pair_(limb.As<int64_t>()) {}
  void AddTo(LimbSum& slot) const { slot += pair_; }

 private:
  LimbSum pair_;
#else
  explicit Addend(const Limb& limb)
      : pair_(PromoteTo(Wide(), LoadU(hwy::HWY_NAMESPACE::Full64<int32_t>(), &limb.g))) {}
  void AddTo(LimbSum& slot) const { Store(Add(Load(Wide(), &slot.g), pair_), Wide(), &slot.g); }

 private:
  using Wide = hwy::HWY_NAMESPACE::Full128<int64_t>;
  hwy::HWY_NAMESPACE::Vec<Wide> pair_;
#endif
};

// Rows to fetch ahead of their use.
struct Lookahead {
  const std::byte* codes;
  size_t row_bytes;
  const Limb* gradients;
  std::span<const RowIndex> rows;

  template <int kLocality>
  HWY_INLINE void Fetch(size_t row) const {
    __builtin_prefetch(codes + row * row_bytes, 0, kLocality);
    __builtin_prefetch(codes + (row + 1) * row_bytes - 1, 0, kLocality);
    __builtin_prefetch(gradients + row, 0, kLocality);
  }
};

// The number of blocks is a constant, so that a row's copy is straight code.
template <size_t kBlocks, typename Code>
void Gather(DenseBinsView<Code> bins, Lookahead own, Code* HWY_RESTRICT blocks,
            Limb* HWY_RESTRICT gradients) {
  if constexpr (kBlocks > 1) {
    if (CeilDiv(bins.row_stride, kBlockColumns) < kBlocks) {
      return Gather<kBlocks - 1>(bins, own, blocks, gradients);
    }
  }
  const std::span<const RowIndex> rows = own.rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i + kPrefetchRows < rows.size()) own.Fetch<3>(rows[i + kPrefetchRows]);
    gradients[i] = own.gradients[rows[i]];
    const Code* row = bins.codes + rows[i] * bins.row_stride;
    for (size_t block = 0; block < kBlocks; ++block) {
      std::memcpy(blocks + block * kBlockStride + i * kBlockColumns, row + block * kBlockColumns,
                  kBlockColumns * sizeof(Code));
    }
  }
}

template <size_t kWidth, typename Code>
HWY_INLINE void AddRow(const std::array<LimbSum*, kWidth>& slots, const Code* codes,
                       const Limb& gradient) {
  const Addend addend(gradient);
  // One load for several codes, ahead of the stores, whose addresses a load may have to wait for.
  constexpr size_t kPerWord = sizeof(uint64_t) / sizeof(Code);
  std::array<uint64_t, kBlockColumns / kPerWord> words;
  std::memcpy(words.data(), codes, sizeof(words));
  for (size_t j = 0; j < kWidth; ++j) {
    const auto code = static_cast<Code>(words[j / kPerWord] >> (j % kPerWord * 8 * sizeof(Code)));
    addend.AddTo(slots[j][code]);
  }
}

// Fetches one row of `next` for every few that it adds, and returns those that are left.
template <size_t kWidth, typename Code>
HWY_NOINLINE std::span<const RowIndex> AddBlock(std::span<const ColumnBins> columns,
                                                const Code* HWY_RESTRICT block,
                                                std::span<const Limb> gradients,
                                                LimbSum* HWY_RESTRICT histogram, Lookahead next) {
  if constexpr (kWidth > 1) {
    if (columns.size() < kWidth) {
      return AddBlock<kWidth - 1>(columns, block, gradients, histogram, next);
    }
  }
  std::array<LimbSum*, kWidth> slots{};
  for (size_t j = 0; j < kWidth; ++j) {
    slots[j] = histogram + columns[j].first_slot;
    hwy::PreventElision(slots[j]);  // Or the compiler adds the offset again for each row.
  }
  constexpr size_t kRowsPerFetch = 4;
  const size_t fetches = std::min(next.rows.size(), gradients.size() / kRowsPerFetch);
  size_t i = 0;
  for (const RowIndex row : next.rows.first(fetches)) {
    next.Fetch<1>(row);
    for (size_t step = 0; step < kRowsPerFetch; ++step, ++i) {
      AddRow(slots, block + i * kBlockColumns, gradients[i]);
    }
  }
  for (; i < gradients.size(); ++i) AddRow(slots, block + i * kBlockColumns, gradients[i]);
  return next.rows.subspan(fetches);
}

template <typename Code>
void AddRows(DenseBinsView<Code> bins, const HistogramJob& job) {
  job.scratch->codes.EnsureSize(kPanelColumns / kBlockColumns * kBlockStride * sizeof(Code));
  job.scratch->gradients.EnsureSize(kChunkRows);
  auto* blocks = reinterpret_cast<Code*>(job.scratch->codes.data());
  const Range all{0, job.rows.size()};
  const auto chunk = [&](size_t index) {
    const Range own = all.Chunk(kChunkRows, index);
    return Lookahead{reinterpret_cast<const std::byte*>(bins.codes), bins.row_stride * sizeof(Code),
                     job.gradients, job.rows.subspan(own.begin, own.size())};
  };
  for (size_t index = 0; index < all.ChunkCount(kChunkRows); ++index) {
    const std::span<Limb> gradients = job.scratch->gradients.span({0, chunk(index).rows.size()});
    Gather<kPanelColumns / kBlockColumns>(bins, chunk(index), blocks, gradients.data());
    Lookahead next = chunk(index + 1);
    for (size_t first = 0; first < job.columns.size(); first += kBlockColumns) {
      next.rows = AddBlock<kBlockColumns>(job.columns.subspan(first),
                                          blocks + first / kBlockColumns * kBlockStride, gradients,
                                          job.histogram, next);
    }
  }
}

void AddRows(SparseBinsView bins, const HistogramJob& job) {
  LimbSum* HWY_RESTRICT histogram = job.histogram;
  for (const RowIndex row : job.rows) {
    const Addend addend(job.gradients[row]);
    const Range entries = bins.Entries(row);
    for (size_t entry = entries.begin; entry < entries.end; ++entry) {
      addend.AddTo(histogram[bins.slots[entry]]);
    }
  }
}

template <typename View>
void Accumulate(View bins, const HistogramJob& job) {
  AddRows(bins, job);
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void Accumulate(SimdTarget target, const BinsView& bins, const HistogramJob& job) {
  std::visit([&]<typename View>(View view) { RB_DISPATCH(target, Accumulate<View>)(view, job); },
             bins);
}

}  // namespace reproboost::cpu
#endif
