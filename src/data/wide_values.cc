#include "src/data/wide_values.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "src/data/canonical.h"
#include "src/runtime/atomics.h"

namespace reproboost {
namespace {

constexpr size_t kWideChunkRows = 65536;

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
class RecentNumbers {
 public:
  template <typename Raw>
  bool Has(Raw raw) const {
    return sizeof(Raw) <= sizeof(uint64_t) && slots_[PlaceOf(KeyOf(raw))] == KeyOf(raw);
  }
  template <typename Raw>
  void Add(Raw raw) {
    slots_[PlaceOf(KeyOf(raw))] = KeyOf(raw);
  }

 private:
  static constexpr int kSlotBits = 12;

  // An empty slot stands for a NaN or the integer 0, neither of which merges with anything.
  template <typename Raw>
  static uint64_t KeyOf(Raw raw) {
    if constexpr (std::is_integral_v<Raw>) return static_cast<uint64_t>(raw);
    return ~BitCast<uint64_t>(static_cast<double>(raw));
  }
  static size_t PlaceOf(uint64_t key) {
    return (key ^ (key >> 32)) * 0x9E3779B97F4A7C15U >> (64 - kSlotBits);
  }

  std::array<uint64_t, 1 << kSlotBits> slots_{};
};

template <typename Raw, typename Visit>
void VisitWideColumn(const ArrayView array, size_t column, Range rows, const WideRules& rules,
                     RecentNumbers& recent, Visit& visit) {
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const auto raw = RawAt<Raw>(array, row);
    if (recent.Has(raw)) [[likely]]
      continue;
    if (rules.Hides(row) || (array.mask != nullptr && array.mask[row] != 0)) continue;
    recent.Add(raw);
    VisitIfPresent(column, raw, rules.missing, visit);
    if (!IsWatched<Raw>(rules.watch[column])) return;
  }
}

// In strips, so that in C order the next column finds its rows still in the cache.
template <typename Visit>
void VisitWideColumns(const DenseBatch& batch, Range columns, Range rows, const WideRules& rules,
                      Visit& visit) {
  const auto watch = rules.watch.subspan(columns.begin, columns.size());
  if (std::ranges::max(watch) == Watch::kNothing) return;
  std::vector<RecentNumbers> recent(columns.size());
  for (size_t index = 0; index < rows.ChunkCount(kStripRows); ++index) {
    for (size_t column = columns.begin; column < columns.end; ++column) {
      VisitElementType(batch.columns[column].type, [&]<typename Raw>(Raw /*zero*/) {
        if constexpr (kIsWide<Raw>) {
          if (!IsWatched<Raw>(rules.watch[column])) return;
          VisitWideColumn<Raw>(batch.columns[column], column, rows.Chunk(kStripRows, index), rules,
                               recent[column - columns.begin], visit);
        }
      });
    }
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
  constexpr size_t kColumnsAtOnce = 32;
  const auto& dense = std::get<DenseBatch>(batch);
  const Range all{0, dense.columns.size()};
  for (size_t index = 0; index < all.ChunkCount(kColumnsAtOnce); ++index) {
    VisitWideColumns(dense, all.Chunk(kColumnsAtOnce, index), rows, rules, visit);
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
    context.ParallelForChunks({0, rows}, kWideChunkRows, [&](Range chunk, size_t /*thread*/) {
      VisitWideValues(batch, chunk, {survey.watch, rules.missing, weights},
                      [&](size_t column, float value, double residual) {
                        view.Note(column, value, residual, RaiseAtomically);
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
    for (const auto& [value, residual] : own) view.Note(column, value, residual, RaiseAtomically);
  }
}

}  // namespace reproboost
