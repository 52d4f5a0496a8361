#include "src/data/fingerprint.h"

namespace reproboost {
namespace {

struct Printer {
  const Cells& cells;
  std::span<const uint64_t> factors;
  NumberPrinter print_numbers;
  uint64_t* by_row;
  uint64_t* by_column;

  void AddDense(const BatchReader& reader, Range rows, const Schema& schema) const {
    reader.VisitDense(rows, [&](size_t column, size_t first_row, std::span<const float> values) {
      const auto cell_of = [&](float code) { return IsNan(code) ? 0 : cells.Of(column, 0, code); };
      by_column[column] += schema.IsCategorical(column)
                               ? AddPrints(values, factors[column], by_row + first_row, cell_of)
                               : print_numbers(values, factors[column], by_row + first_row);
    });
  }

  void AddSparse(const BatchReader& reader, Range rows) const {
    SparseTile tile;
    reader.ReadSparse(rows, {0, reader.columns()}, tile);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (size_t entry = tile.offsets[i]; entry < tile.offsets[i + 1]; ++entry) {
        const uint32_t column = tile.columns[entry];
        const uint64_t print = CellPrint(cells.Of(column, 0, tile.values[entry]));
        by_row[rows.begin + i] += print * factors[column];
        by_column[column] += print;
      }
    }
  }
};

// The sums of the table, the weights, the ids, each label and each base margin, in that order.
std::vector<uint64_t> SumRows(const RowData& data, std::span<const uint64_t> features, Range rows) {
  std::vector<uint64_t> sums(3 + data.targets() + data.margin_columns());
  for (size_t row = rows.begin; row < rows.end; ++row) {
    if (data.Weight(row) == 0) continue;
    uint64_t whole = Mix(features[row]);
    const auto add = [&](size_t place, uint64_t cell) {
      sums[place] += CellPrint(cell);
      whole = Extend(whole, cell);
    };
    add(1, NumberCell(0, data.Weight(row)));
    if (!data.ids().empty()) add(2, data.ids()[row]);
    for (size_t i = 0; i < data.targets(); ++i) add(3 + i, NumberCell(0, data.Labels(i)[row]));
    for (size_t i = 0; i < data.margin_columns(); ++i) {
      add(3 + data.targets() + i, NumberCell(0, data.BaseMargins(i)[row]));
    }
    sums[0] += whole;
  }
  return sums;
}

void AddTo(std::vector<uint64_t>& totals, std::span<const uint64_t> more) {
  for (size_t i = 0; i < more.size(); ++i) totals[i] += more[i];
}

}  // namespace

FeaturePrints PrintFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                            const Context& context, NumberPrinter print_numbers) {
  const Cells cells(dataset.schema());
  std::vector<uint64_t> factors;
  for (const uint32_t rank : ranks) factors.push_back(RankFactor(rank));
  FeaturePrints prints{std::vector<uint64_t>(dataset.rows()), std::vector<uint64_t>(ranks.size())};
  std::vector<std::vector<uint64_t>> by_worker(context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range rows, size_t worker) {
      by_worker[worker].resize(ranks.size());
      const Printer printer{cells, factors, print_numbers, prints.by_row.data(),
                            by_worker[worker].data()};
      reader.is_dense() ? printer.AddDense(reader, rows, dataset.schema())
                        : printer.AddSparse(reader, rows);
    });
  });
  for (const std::vector<uint64_t>& part : by_worker) AddTo(prints.by_column, part);
  return prints;
}

Fingerprints FingerprintsOf(const Dataset& dataset, const FeaturePrints& features,
                            std::span<const uint32_t> ranks, const Context& context) {
  std::vector<uint64_t> sums = SumRows(dataset, {}, {});
  std::vector<std::vector<uint64_t>> by_worker(context.threads(), sums);
  context.ParallelForChunks({0, dataset.rows()}, 16 * kPassRows, [&](Range rows, size_t worker) {
    AddTo(by_worker[worker], SumRows(dataset, features.by_row, rows));
  });
  for (const std::vector<uint64_t>& part : by_worker) AddTo(sums, part);
  dataset.workers().SumEach(std::span(sums));

  const auto margins = sums.end() - static_cast<ptrdiff_t>(dataset.margin_columns());
  Fingerprints prints{.rows = dataset.total_weighted_rows(),
                      .table = sums[0],
                      .names = ByRank<std::string>(dataset.schema().names, ranks),
                      .columns = ByRank<uint64_t>(features.by_column, ranks),
                      .labels = {sums.begin() + 3, margins},
                      .weight = sums[1],
                      .base_margins = {margins, sums.end()},
                      .row_id = dataset.fields().ids != 0 ? std::optional(sums[2]) : std::nullopt};
  dataset.workers().SumEach(std::span(prints.columns));
  return prints;
}

}  // namespace reproboost
