#include "src/data/fingerprint.h"

#include <numeric>
#include <utility>

namespace reproboost {
namespace {

struct Fingerprinter {
  const Cells& cells;
  std::span<const uint64_t> factors;
  NumberFingerprinter fingerprint_numbers;
  uint64_t* by_row;
  uint64_t* by_column;

  void AddDense(const BatchReader& reader, Range rows, const Schema& schema) const {
    reader.VisitDense(rows, [&](size_t column, size_t first_row, std::span<const float> values) {
      const auto cell_of = [&](float code) { return IsNan(code) ? 0 : cells.Of(column, 0, code); };
      by_column[column] +=
          schema.IsCategorical(column)
              ? AddFingerprints(values, factors[column], by_row + first_row, cell_of)
              : fingerprint_numbers(values, factors[column], by_row + first_row);
    });
  }

  void AddSparse(const BatchReader& reader, Range rows) const {
    SparseTile tile;
    reader.ReadSparse(rows, {0, reader.columns()}, tile);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (size_t entry = tile.offsets[i]; entry < tile.offsets[i + 1]; ++entry) {
        const uint32_t column = tile.columns[entry];
        const uint64_t fingerprint = CellFingerprint(cells.Of(column, 0, tile.values[entry]));
        by_row[rows.begin + i] += fingerprint * factors[column];
        by_column[column] += fingerprint;
      }
    }
  }
};

struct FeatureFingerprints {
  std::vector<uint64_t> by_row;
  std::vector<uint64_t> by_column;
};

void AddTo(std::vector<uint64_t>& totals, std::span<const uint64_t> more) {
  for (size_t i = 0; i < more.size(); ++i) totals[i] += more[i];
}

FeatureFingerprints FingerprintFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                                        const Context& context,
                                        NumberFingerprinter fingerprint_numbers) {
  const Cells cells(dataset.schema());
  std::vector<uint64_t> factors;
  for (const uint32_t rank : ranks) factors.push_back(RankFactor(rank));
  FeatureFingerprints fingerprints{std::vector<uint64_t>(dataset.rows()),
                                   std::vector<uint64_t>(ranks.size())};
  std::vector<std::vector<uint64_t>> by_thread(context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range rows, size_t thread) {
      by_thread[thread].resize(ranks.size());
      const Fingerprinter fingerprinter{cells, factors, fingerprint_numbers,
                                        fingerprints.by_row.data(), by_thread[thread].data()};
      reader.is_dense() ? fingerprinter.AddDense(reader, rows, dataset.schema())
                        : fingerprinter.AddSparse(reader, rows);
    });
  });
  for (const std::vector<uint64_t>& part : by_thread) AddTo(fingerprints.by_column, part);
  return fingerprints;
}

void FingerprintQueries(const Dataset& dataset, std::span<const uint64_t> features,
                        Fingerprints& fingerprints) {
  const Queries& queries = *dataset.queries();
  const RowView data = dataset.view();
  uint64_t of_sets = 0;
  uint64_t of_lists = 0;
  for (size_t query = 0; query < queries.size(); ++query) {
    uint64_t set = 0;
    uint64_t list = Mix(0);
    for (const RowIndex row : queries.Of(query)) {
      FingerprintRow(data, row, features[row], [&](size_t sum, uint64_t amount) {
        if (sum != 0) return;
        set += amount;
        list = Extend(list, amount);
      });
    }
    of_sets += Mix(set);
    of_lists += list;
  }
  fingerprints.extras[kQueriesField] = dataset.workers().Sum(of_sets);
  fingerprints.extras[kQueryOrderField] = dataset.workers().Sum(of_lists);
}

}  // namespace

uint64_t Fingerprints::Whole() const {
  return table + (extras.contains(kQueriesField) ? extras.at(kQueriesField) : 0);
}

Fingerprints FingerprintOnHost(const Dataset& dataset, std::span<const uint32_t> ranks,
                               const Context& context, NumberFingerprinter fingerprint_numbers) {
  const auto features = FingerprintFeatures(dataset, ranks, context, fingerprint_numbers);
  const RowView data = dataset.view();
  // The last is the stamp.
  std::vector<uint64_t> sums(RowSumCount(data.targets, data.margin_columns) + 1);
  std::vector<std::vector<uint64_t>> by_thread(context.threads(), sums);
  context.ParallelForChunks({0, data.count}, 16 * kPassRows, [&](Range rows, size_t thread) {
    std::vector<uint64_t> own(sums.size());
    for (size_t row = rows.begin; row < rows.end; ++row) {
      FingerprintRow(data, row, features.by_row[row],
                     [&](size_t sum, uint64_t amount) { own[sum] += amount; });
      own.back() += Extend(Extend(Mix(row), features.by_row[row]), NumberCell(0, data.Weight(row)));
    }
    AddTo(by_thread[thread], own);
  });
  for (const std::vector<uint64_t>& part : by_thread) AddTo(sums, part);
  const uint64_t stamp = sums.back();
  sums.pop_back();
  Fingerprints fingerprints = FingerprintsOf(dataset, ranks, std::move(sums), features.by_column);
  // The same sums could come from other columns under other ranks.
  fingerprints.stamp =
      std::accumulate(ranks.begin(), ranks.end(), stamp,
                      [](uint64_t hash, uint32_t rank) { return Extend(hash, rank); });
  if (dataset.queries() != nullptr) FingerprintQueries(dataset, features.by_row, fingerprints);
  return fingerprints;
}

Fingerprints FingerprintsOf(const Dataset& dataset, std::span<const uint32_t> ranks,
                            std::vector<uint64_t> sums, std::span<const uint64_t> by_column) {
  dataset.workers().SumEach(std::span(sums));

  const auto margins = sums.end() - static_cast<ptrdiff_t>(dataset.margin_columns());
  Fingerprints fingerprints{
      .rows = dataset.total_weighted_rows(),
      .table = sums[0],
      .names = ByRank<std::string>(dataset.schema().names, ranks),
      .columns = ByRank<uint64_t>(by_column, ranks),
      .labels = {sums.begin() + kFirstLabelSum, margins},
      .weight = sums[1],
      .base_margins = {margins, sums.end()},
      .row_id = dataset.fields().ids != 0 ? std::optional(sums[2]) : std::nullopt};
  dataset.workers().SumEach(std::span(fingerprints.columns));
  if (dataset.fields().bounds != 0) {
    fingerprints.extras = {{"label_lower_bound", sums[3]}, {"label_upper_bound", sums[4]}};
  }
  for (size_t column = 0; const float weight : dataset.feature_weights()) {
    fingerprints.extras["feature_weights"] += CellFingerprint(NumberCell(ranks[column++], weight));
  }
  return fingerprints;
}

}  // namespace reproboost
