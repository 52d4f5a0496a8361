#include "src/backend/cpu/partition_kernel.h"

#include <algorithm>
#include <array>
#include <variant>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/partition_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Code>
void ReadCodes(DenseBinsView<Code> view, const PartitionJob& job, std::span<const RowOffset> rows,
               uint32_t* HWY_RESTRICT codes) {
  const Code* own = view.codes + job.rule.column * view.column_stride + job.run.first_of_block;
  if (rows.back() - rows.front() + size_t{1} == rows.size()) {
    std::copy_n(own + rows.front(), rows.size(), codes);
    return;
  }
  const auto read = [&](size_t i) {
    uint32_t code = own[rows[i]];
    hwy::PreventElision(code);  // Or the compiler builds vectors of them, which is slower.
    codes[i] = code;
  };
  constexpr size_t kStep = 16;
  size_t first = 0;
  for (; first + kStep <= rows.size(); first += kStep) {
    for (size_t i = 0; i < kStep; ++i) read(first + i);
  }
  for (; first < rows.size(); ++first) read(first);
}

void ReadCodes(SparseBinsView view, const PartitionJob& job, std::span<const RowOffset> rows,
               uint32_t* HWY_RESTRICT codes) {
  for (size_t i = 0; i < rows.size(); ++i) {
    codes[i] = view.CodeAt(job.run.first_of_block + rows[i], job.rule.column, job.bins);
  }
}

// Turns codes into masks, which are set for those that the bits lack.
void FindSides(const BitWord* right_codes, std::span<uint32_t> codes) {
  const hn::ScalableTag<uint32_t> d;
  const hn::RebindToSigned<decltype(d)> indices;
  const auto one = hn::Set(d, 1);
  static_assert(kWordBits == 1 << 5);
  for (size_t i = 0; i < codes.size(); i += hn::Lanes(d)) {
    const auto some = hn::LoadN(d, &codes[i], codes.size() - i);
    const auto words =
        hn::GatherIndex(d, right_codes, hn::BitCast(indices, hn::ShiftRight<5>(some)));
    const auto bits = hn::Shr(words, hn::And(some, hn::Set(d, kWordBits - 1)));
    hn::Store(hn::Sub(hn::And(bits, one), one), d, &codes[i]);
  }
}

// No step branches on a row's side, which would mostly be mispredicted.
template <typename View>
size_t Separate(View view, PartitionJob job) {
  constexpr size_t kStripRows = 512;
  const hn::ScalableTag<uint32_t> wide;
  const hn::Rebind<RowOffset, decltype(wide)> narrow;
  const size_t lanes = hn::Lanes(wide);
  RowOffset* left = job.run.offsets;  // It never passes the rows that have been read.
  RowOffset* right = job.scratch;
  const BitWord* right_codes = job.right_codes.empty() ? nullptr : job.right_codes.data();
  alignas(64) std::array<uint32_t, kStripRows> sides;

  for (size_t first = 0; first < job.run.count; first += kStripRows) {
    const auto rows = job.run.span().subspan(first, std::min(kStripRows, job.run.count - first));
    ReadCodes(view, job, rows, sides.data());
    if (right_codes == nullptr) {
      for (size_t i = 0; i < rows.size(); ++i)
        sides[i] = job.rule.GoesLeft(sides[i], job.bins, nullptr) ? ~0U : 0;
    } else {
      FindSides(right_codes, {sides.data(), rows.size()});
    }

    size_t i = 0;
    for (; i + lanes <= rows.size(); i += lanes) {
      const auto goes_left = hn::MaskFromVec(hn::Load(wide, &sides[i]));
      const auto some = hn::PromoteTo(wide, hn::LoadU(narrow, &rows[i]));
      hn::StoreU(hn::TruncateTo(narrow, hn::Compress(some, goes_left)), narrow, left);
      hn::StoreU(hn::TruncateTo(narrow, hn::Compress(some, hn::Not(goes_left))), narrow, right);
      const size_t lefts = hn::CountTrue(wide, goes_left);
      left += lefts;
      right += lanes - lefts;
    }
    for (; i < rows.size(); ++i) {
      *left = *right = rows[i];
      left += sides[i] & 1;
      right += ~sides[i] & 1;
    }
  }
  std::copy(job.scratch, right, left);
  return left - job.run.offsets;
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

size_t Separate(SimdTarget target, const BinsView& view, const PartitionJob& job) {
  return std::visit(
      [&]<typename View>(View chosen) { return RB_DISPATCH(target, Separate<View>)(chosen, job); },
      view);
}

}  // namespace reproboost::cpu
#endif
