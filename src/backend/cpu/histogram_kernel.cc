// A histogram is far larger than the first-level cache, so the dense kernel does not add whole
// rows. It gathers a chunk of rows into blocks of a few columns, and adds block after block.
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

constexpr size_t kChunkRows = 4096;
constexpr size_t kPanelColumns = 64;  // Gathered together, to bound the scratch memory.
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

// The number of blocks is a constant, so that a row's copy is straight code.
template <size_t kBlocks, typename Code>
void GatherPanel(DenseBinsView<Code> bins, std::span<const RowIndex> rows, Range columns,
                 Code* HWY_RESTRICT blocks) {
  if constexpr (kBlocks > 1) {
    if (columns.ChunkCount(kBlockColumns) < kBlocks) {
      return GatherPanel<kBlocks - 1>(bins, rows, columns, blocks);
    }
  }
  const Code* first = bins.codes + columns.begin;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Code* ahead =
        first + rows[std::min(i + kPrefetchRows, rows.size() - 1)] * bins.row_stride;
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + kBlocks * kBlockColumns - 1);
    const Code* row = first + rows[i] * bins.row_stride;
    for (size_t block = 0; block < kBlocks; ++block) {
      std::memcpy(blocks + block * kBlockStride + i * kBlockColumns, row + block * kBlockColumns,
                  kBlockColumns * sizeof(Code));
    }
  }
}

template <size_t kWidth, typename Code>
void AddBlock(std::span<const ColumnBins> columns, const Code* HWY_RESTRICT block,
              std::span<const Limb> gradients, LimbSum* HWY_RESTRICT histogram) {
  if constexpr (kWidth > 1) {
    if (columns.size() < kWidth) return AddBlock<kWidth - 1>(columns, block, gradients, histogram);
  }
  std::array<LimbSum*, kWidth> slots{};
  for (size_t j = 0; j < kWidth; ++j) {
    slots[j] = histogram + columns[j].first_slot;
    hwy::PreventElision(slots[j]);  // Or the compiler adds the offset again for each row.
  }
  for (const Limb& gradient : gradients) {
    const Addend addend(gradient);
    // One load for several codes, ahead of the stores, whose addresses a load may have to wait for.
    constexpr size_t kPerWord = sizeof(uint64_t) / sizeof(Code);
    std::array<uint64_t, kBlockColumns / kPerWord> words;
    std::memcpy(words.data(), block, sizeof(words));
    for (size_t j = 0; j < kWidth; ++j) {
      const auto code = static_cast<Code>(words[j / kPerWord] >> (j % kPerWord * 8 * sizeof(Code)));
      addend.AddTo(slots[j][code]);
    }
    block += kBlockColumns;
  }
}

template <typename Code>
void AddRows(DenseBinsView<Code> bins, const HistogramJob& job) {
  job.scratch->codes.EnsureSize(kPanelColumns / kBlockColumns * kBlockStride * sizeof(Code));
  job.scratch->gradients.EnsureSize(kChunkRows);
  auto* blocks = reinterpret_cast<Code*>(job.scratch->codes.data());
  const Range all_columns{0, job.columns.size()};

  for (size_t first = 0; first < job.rows.size(); first += kChunkRows) {
    const auto rows = job.rows.subspan(first, std::min(kChunkRows, job.rows.size() - first));
    const std::span<Limb> gradients = job.scratch->gradients.span({0, rows.size()});
    for (size_t i = 0; i < rows.size(); ++i) gradients[i] = job.gradients[rows[i]];

    for (size_t index = 0; index < all_columns.ChunkCount(kPanelColumns); ++index) {
      const Range panel = all_columns.Chunk(kPanelColumns, index);
      GatherPanel<kPanelColumns / kBlockColumns>(bins, rows, panel, blocks);
      for (size_t block = 0; block < panel.ChunkCount(kBlockColumns); ++block) {
        const Range columns = panel.Chunk(kBlockColumns, block);
        AddBlock<kBlockColumns>(job.columns.subspan(columns.begin, columns.size()),
                                blocks + block * kBlockStride, gradients, job.histogram);
      }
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
