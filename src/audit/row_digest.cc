#include "src/audit/row_digest.h"

#include <algorithm>
#include <array>
#include <boost/hash2/sha2.hpp>
#include <span>
#include <utility>
#include <vector>

#include "src/data/row_keys.h"
#include "src/model/hasher.h"
#include "src/predict/served_columns.h"

namespace reproboost {
namespace {

using Sha = std::array<unsigned char, 32>;

Sha ShaOf(std::span<const std::byte> bytes) {
  boost::hash2::sha2_256 state;
  state.update(bytes.data(), bytes.size());
  Sha sha;
  std::ranges::copy(state.result(), sha.begin());
  return sha;
}

// A row's bytes. Each value has a tag that gives its length, so no two rows have the same.
class RowBytes {
 public:
  Sha Of(const Dataset& dataset, std::span<const uint32_t> ranks, const SparseTile& tile,
         size_t in_tile, size_t row) {
    bytes_.clear();
    cells_.clear();
    for (size_t entry = tile.offsets[in_tile]; entry < tile.offsets[in_tile + 1]; ++entry) {
      cells_.emplace_back(ranks[tile.columns[entry]], entry);
    }
    std::ranges::sort(cells_);
    for (const auto& [rank, entry] : cells_) {
      AddCell(dataset.schema(), tile.columns[entry], rank, tile.values[entry]);
    }
    const RowView data = dataset.view();
    for (size_t i = 0; i < data.targets; ++i) Add('y', data.Label(i, row) + 0.0F);
    Add('w', data.Weight(row));
    for (size_t i = 0; i < data.margin_columns; ++i) Add('m', data.BaseMargin(i, row) + 0.0F);
    if (data.ids != nullptr) Add('r', data.ids[row]);
    for (size_t side = 0; data.bounds != nullptr && side < 2; ++side) {
      Add('b', data.bounds[side * data.count + row] + 0.0F);
    }
    return ShaOf(std::as_bytes(std::span(bytes_)));
  }

 private:
  template <typename... Values>
  void Add(char tag, Values... values) {
    bytes_.push_back(tag);
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  }

  void AddCell(const Schema& schema, size_t column, uint32_t rank, float value) {
    if (!schema.IsCategorical(column)) return Add('n', rank, value);
    const Category category = schema.DictionaryOf(column).ValueOf(static_cast<CategoryCode>(value));
    const auto* text = std::get_if<std::string>(&category);
    if (text == nullptr) return Add('i', rank, std::get<int64_t>(category));
    Add('t', rank, uint64_t{text->size()});
    bytes_ += *text;
  }

  std::string bytes_;
  std::vector<std::pair<uint32_t, size_t>> cells_;
};

std::vector<Sha> HashRows(const Dataset& dataset, std::span<const uint32_t> ranks,
                          const Context& context) {
  std::vector<Sha> rows(dataset.rows());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range chunk, size_t /*thread*/) {
      SparseTile tile;
      reader.ReadSparse(chunk, {0, reader.columns()}, tile);
      RowBytes bytes;
      for (size_t i = 0; i < chunk.size(); ++i) {
        rows[chunk.begin + i] = bytes.Of(dataset, ranks, tile, i, chunk.begin + i);
      }
    });
  });
  return rows;
}

// Those of the rows with weight, or else of the queries.
std::vector<Sha> UnitsOf(const Dataset& dataset, std::vector<Sha> rows, QueryOrder order) {
  const Queries* queries = dataset.queries();
  if (queries == nullptr) {
    const RowView data = dataset.view();
    size_t kept = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      if (data.Weight(row) != 0) rows[kept++] = rows[row];
    }
    rows.resize(kept);
    return rows;
  }
  std::vector<Sha> units;
  for (size_t query = 0; query < queries->size(); ++query) {
    std::vector<Sha> own;
    for (const RowIndex row : queries->Of(query)) own.push_back(rows[row]);
    if (order == QueryOrder::kIgnored) std::ranges::sort(own);
    units.push_back(ShaOf(std::as_bytes(std::span(own))));
  }
  return units;
}

// For each column of the data. Empty unless they are the model's.
std::vector<uint32_t> RanksIn(const Model& model, const Schema& data) {
  const auto sorted = [](std::vector<std::string> names) {
    std::ranges::sort(names);
    return names;
  };
  const Schema& own = model.schema;
  const bool have_names = !own.names.empty() && !data.names.empty();
  if (own.columns != data.columns || (have_names && sorted(own.names) != sorted(data.names)))
    return {};
  return ByRank<uint32_t>(own.Ranks(model.feature_order), PlacesOfColumns(own, data));
}

}  // namespace

RowDigest DigestRows(const Model& model, const Dataset& dataset, const Context& context) {
  std::vector<uint32_t> ranks = RanksIn(model, dataset.schema());
  const bool has_models_columns = !ranks.empty();
  if (!has_models_columns) ranks = dataset.schema().Ranks(FeatureOrder::kPosition);
  const QueryOrder order =
      IsUnbiased(model.objective_settings.values) ? QueryOrder::kIsData : QueryOrder::kIgnored;
  std::vector<Sha> units = UnitsOf(dataset, HashRows(dataset, ranks, context), order);
  std::ranges::sort(units);

  Hasher hasher;
  hasher.AddText("reproboost rows 1");
  hasher.AddInteger(dataset.columns());
  hasher.AddInteger(dataset.fields().queries);
  hasher.AddInteger(dataset.feature_weights().size());
  for (const float weight : ByRank<float>(dataset.feature_weights(), ranks))
    hasher.AddFloat(weight);
  // By their first byte, so that no worker holds the hashes of all.
  for (int first = 0; first < 256; ++first) {
    context.Poll();
    const auto own =
        std::ranges::equal_range(units, first, {}, [](const Sha& sha) { return int{sha[0]}; });
    std::vector<Sha> all;
    for (const std::vector<Sha>& part : dataset.workers().Gather<Sha>(own)) {
      all.insert(all.end(), part.begin(), part.end());
    }
    std::ranges::sort(all);
    hasher.AddBytes(std::as_bytes(std::span(all)));
  }
  return {hasher.Hex(), has_models_columns};
}

}  // namespace reproboost
