// How a block reads the cells of some rows, for one group of columns.
//
// A cell adds to a *place*, which is its slot in the block's own layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Neighbouring columns that one block sums in its shared memory.
struct ColumnGroup {
  uint32_t first_column;
  uint32_t columns;
  uint32_t places;  // 0 if they do not fit; the block then adds to the histogram directly.
};

inline constexpr SlotIndex kNoSlot = ~SlotIndex{0};

struct RowRun {
  const RowIndex* rows;
  uint32_t count;
  const Limb* gradients;  // By row.
  RowIndex page_first;    // Rows of other pages wait for another launch.
  RowIndex page_rows;

  __device__ bool IsOnPage(RowIndex row) const { return row - page_first < page_rows; }
};

// Places lie code by code with the columns side by side, so that each column of a full group has
// memory banks to itself. Missing values and a last word's padding have places too, which are never
// read: adding to them is cheaper than asking.
template <typename Code>
class DenseCells {
 public:
  __device__ DenseCells(DenseBinsView<Code> view, const ColumnBins* columns, ColumnGroup group)
      : view_(view),
        columns_(columns),
        group_(group),
        words_((group.columns + kPerWord - 1) / kPerWord) {}

  __device__ SlotIndex SlotOf(uint32_t place) const {
    const uint32_t column = place % Width();
    if (column >= group_.columns) return kNoSlot;
    const ColumnBins& bins = columns_[group_.first_column + column];
    return place / Width() < bins.bins ? bins.first_slot + place / Width() : kNoSlot;
  }

  // In this order, neighbours mostly have neighbouring slots, which makes for few transactions with
  // global memory. Longer runs of a column would meet in one bank of shared memory.
  static constexpr uint32_t kRunCodes = 4;
  __device__ uint32_t PlaceInTurn(uint32_t turn) const {
    const uint32_t run = turn / kRunCodes;
    return (run / Width() * kRunCodes + turn % kRunCodes) * Width() + run % Width();
  }

  // Calls add(place, gradient). A thread keeps to one word of each row. Threads on neighbouring
  // rows take its codes in different orders, so at each step a warp's lanes are in different
  // columns.
  template <typename Add>
  __device__ void ForEach(const RowRun& run, Add add) const {
    const uint32_t row_step = blockDim.x / words_;
    const uint32_t own_row = threadIdx.x / words_;
    if (own_row >= row_step) return;
    const uint32_t first_column = threadIdx.x % words_ * kPerWord;
    const Code* own_codes = Opaque(view_.codes + group_.first_column + first_column);
    const Limb* gradients = Opaque(run.gradients);
    const RowIndex* order = Opaque(run.rows);
    const uint32_t stride = Opaque(static_cast<uint32_t>(view_.row_stride));
    const uint32_t rotation = own_row % kPerWord * kCodeBits;
    const auto row_at = [&](uint32_t position) {
      return position < run.count ? order[position] : kNoRow;
    };

    // Several rows are loaded before any is added, and the next ones' numbers meanwhile, so that
    // their latencies overlap.
    std::array<RowIndex, kRowsInFlight> rows{};
    for (uint32_t i = 0; i < kRowsInFlight; ++i) rows[i] = row_at(own_row + i * row_step);
    for (uint32_t first = own_row; first < run.count; first += kRowsInFlight * row_step) {
      std::array<CodeWord, kRowsInFlight> codes{};
      std::array<Limb, kRowsInFlight> limbs{};
      for (uint32_t i = 0; i < kRowsInFlight; ++i) {
        if (run.IsOnPage(rows[i])) {
          codes[i] = *reinterpret_cast<const CodeWord*>(own_codes + size_t{rows[i]} * stride);
          limbs[i] = gradients[rows[i]];
        }
        rows[i] = row_at(first + (kRowsInFlight + i) * row_step);
      }
      for (uint32_t i = 0; i < kRowsInFlight; ++i) {
        if (limbs[i].IsZero()) continue;
        const CodeWord turned = __funnelshift_r(codes[i], codes[i], rotation);
        for (uint32_t step = 0; step < kPerWord; ++step) {
          const auto code = static_cast<Code>(turned >> (step * kCodeBits));
          add(code * Width() + first_column + (step + own_row) % kPerWord, limbs[i]);
        }
      }
    }
  }

 private:
  static constexpr uint32_t kPerWord = kCodesPerWord<Code>;
  static constexpr uint32_t kCodeBits = 8 * sizeof(Code);
  static constexpr uint32_t kRowsInFlight = 4;
  static constexpr RowIndex kNoRow = ~RowIndex{0};  // On no page.

  __device__ uint32_t Width() const { return words_ * kPerWord; }

  DenseBinsView<Code> view_;
  const ColumnBins* columns_;
  ColumnGroup group_;
  uint32_t words_;
};

// There is only one group, of all columns, and its places are the slots.
struct SparseCells {
  SparseBinsView view;

  __device__ static SlotIndex SlotOf(uint32_t place) { return place; }
  __device__ static uint32_t PlaceInTurn(uint32_t turn) { return turn; }

  // A warp takes a row.
  template <typename Add>
  __device__ void ForEach(const RowRun& run, Add add) const {
    for (uint32_t position = threadIdx.x / kWarpSize; position < run.count;
         position += blockDim.x / kWarpSize) {
      const RowIndex row = run.rows[position];
      if (!run.IsOnPage(row)) continue;
      const Range entries = view.Entries(row);
      const Limb limb = run.gradients[row];
      const SlotIndex* slots = view.slots + entries.begin;
      const auto count = static_cast<uint32_t>(entries.size());
      for (uint32_t i = Lane(); i < count; i += kWarpSize) add(slots[i], limb);
    }
  }
};

template <typename Code>
__device__ DenseCells<Code> CellsOf(DenseBinsView<Code> view, const ColumnBins* columns,
                                    ColumnGroup group) {
  return {view, columns, group};
}

__device__ inline SparseCells CellsOf(SparseBinsView view, const ColumnBins* /*columns*/,
                                      ColumnGroup /*group*/) {
  return {view};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
