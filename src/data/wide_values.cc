#include "src/data/wide_values.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "src/data/canonical.h"

namespace reproboost {
namespace {

constexpr size_t kWideChunkRows = 16384;

struct WideRules {
  std::span<const Watch> watch;
  float missing;
  std::span<const float> weights;  // Of the batch, or empty.

  bool Hides(size_t row) const { return !weights.empty() && weights[row] == 0; }
};

template <typename Raw>
Raw RawAt(const ArrayView& array, size_t index) {
  Raw raw;
  const auto offset = static_cast<ptrdiff_t>(index) * array.stride;
  std::memcpy(&raw, static_cast<const char*>(array.data) + offset, sizeof(raw));
  return raw;
}

template <typename Raw, typename Visit>
void VisitIfPresent(size_t column, Raw raw, float missing, Visit& visit) {
  const float value = Canonical(static_cast<float>(raw), missing);
  if (std::isfinite(value)) visit(column, value, ResidualOf(raw, value));
}

// The columns that matter have few values, so a small table of those met lately skips most rows.
template <typename Raw, typename Visit>
void VisitWideColumn(const ArrayView& array, size_t column, Range rows, const WideRules& rules,
                     Visit& visit) {
  constexpr int kSlotBits = 11;
  std::array<Raw, 1 << kSlotBits> met;
  met.fill(std::numeric_limits<Raw>::quiet_NaN());  // For integers 0, which merges with nothing.
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const auto raw = RawAt<Raw>(array, row);
    const auto bits = BitCast<uint64_t>(static_cast<double>(raw));
    Raw& slot = met[(bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U >> (64 - kSlotBits)];
    if (slot == raw || rules.Hides(row) || (array.mask != nullptr && array.mask[row] != 0))
      continue;
    slot = raw;
    VisitIfPresent(column, raw, rules.missing, visit);
    if (!IsWatched<Raw>(rules.watch[column])) return;
  }
}

// Whatever is out of bounds is passed over, for the batch's reader to refuse.
template <typename Raw, typename Visit>
void VisitWideEntries(const CsrBatch& batch, Range rows, const WideRules& rules, Visit& visit) {
  std::vector<uint64_t> offsets(rows.size() + 1);
  batch.offsets.CopyTo(rows.begin, std::span(offsets));
  std::vector<uint64_t> columns;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Range own{offsets[i], offsets[i + 1]};
    if (own.begin > own.end || own.end > batch.values.size || rules.Hides(rows.begin + i)) continue;
    columns.resize(own.size());
    batch.indices.CopyTo(own.begin, std::span(columns));
    for (size_t entry = own.begin; entry < own.end; ++entry) {
      const size_t column = columns[entry - own.begin];
      if (column >= batch.columns || !IsWatched<Raw>(rules.watch[column])) continue;
      if (batch.values.mask != nullptr && batch.values.mask[entry] != 0) continue;
      VisitIfPresent(column, RawAt<Raw>(batch.values, entry), rules.missing, visit);
    }
  }
}

// Calls visit(column, float32, residual) for the watched numbers in these rows of the batch, though
// not for every repeat of one.
template <typename Visit>
void VisitWideValues(const Batch& batch, Range rows, const WideRules& rules, Visit visit) {
  if (const auto* csr = std::get_if<CsrBatch>(&batch)) {
    return VisitElementType(csr->values.type, [&]<typename Raw>(Raw /*zero*/) {
      if constexpr (kIsWide<Raw>) VisitWideEntries<Raw>(*csr, rows, rules, visit);
    });
  }
  for (size_t column = 0; const ArrayView& array : std::get<DenseBatch>(batch).columns) {
    VisitElementType(array.type, [&]<typename Raw>(Raw /*zero*/) {
      if constexpr (kIsWide<Raw>) {
        if (!IsWatched<Raw>(rules.watch[column])) return;
        VisitWideColumn<Raw>(array, column, rows, rules, visit);
      }
    });
    ++column;
  }
}

void RaiseOnHost(int64_t* word, int64_t key) {
  const std::atomic_ref shared(*word);
  int64_t seen = shared.load(std::memory_order_relaxed);
  while (seen < key && !shared.compare_exchange_weak(seen, key, std::memory_order_relaxed)) {
  }
}

}  // namespace

void SurveyBatches(const BatchSource& source, const ReadRules& rules, const Context& context,
                   ResidualSurvey& survey) {
  const SurveyView view = survey.view();
  size_t first_row = 0;
  source.ForEach([&](const Batch& batch) {
    const size_t rows = ShapeOf(batch).rows;
    const auto weights = rules.weights.empty() ? rules.weights : rules.weights.subspan(first_row);
    context.ParallelForChunks({0, rows}, kWideChunkRows, [&](Range chunk, size_t /*worker*/) {
      VisitWideValues(batch, chunk, {survey.watch, rules.missing, weights},
                      [&](size_t column, float value, double residual) {
                        view.Note(column, value, residual, RaiseOnHost);
                      });
    });
    first_row += rows;
  });
}

void WideSample::Add(const Batch& batch, const Schema& schema, float missing,
                     std::span<const float> weights) {
  constexpr size_t kMostInAll = size_t{1} << 21;
  const size_t most = std::clamp<size_t>(kMostInAll / schema.columns, 2, 1024);
  for (size_t column = watch_.size(); column < schema.columns; ++column) {
    watch_.push_back(schema.IsCategorical(column) ? Watch::kNothing : Watch::kEverything);
  }
  const auto keep = [&](size_t column, float value, double residual) {
    auto& own = kept_[column];
    const std::pair number(value, residual);
    const auto place = std::ranges::lower_bound(own, number);
    if (place == own.end() || *place != number) own.insert(place, number);
    if (own.size() == most) watch_[column] = Watch::kNothing;
  };
  const Range all{0, ShapeOf(batch).rows};
  for (size_t index = 0; index < all.ChunkCount(kWideChunkRows); ++index) {
    VisitWideValues(batch, all.Chunk(kWideChunkRows, index), {watch_, missing, weights}, keep);
  }
}

void WideSample::AddTo(ResidualSurvey& survey) const {
  const SurveyView view = survey.view();
  for (const auto& [column, own] : kept_) {
    for (const auto& [value, residual] : own) view.Note(column, value, residual, RaiseOnHost);
  }
}

}  // namespace reproboost
