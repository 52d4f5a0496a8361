#include <cmath>
#include <set>
#include <vector>

#include "src/data/array_view.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/training.h"

namespace reproboost::fuzz {
namespace {

struct Csr {
  size_t columns = 0;
  std::vector<int64_t> offsets = {0};
  std::vector<int64_t> indices;
  std::vector<float> values;
};

template <typename T>
RbArray ViewOf(const std::vector<T>& values) {
  return {values.data(), values.size(), sizeof(T), static_cast<int32_t>(ElementTypeOf<T>()),
          nullptr};
}

Csr NearlyValidCsr(Choices& choices) {
  Csr csr;
  csr.columns = 1 + choices.Below(16);
  for (size_t rows = 2 + choices.Below(8); rows > 0; --rows) {
    const size_t first = choices.Below(csr.columns);
    for (size_t i = std::min(choices.Below(4), csr.columns); i > 0; --i) {
      csr.indices.push_back(static_cast<int64_t>((first + i) % csr.columns));
      csr.values.push_back(choices.Among({0.0F, -0.0F, 1.0F, 2.5F, -3e38F, NAN}));
    }
    csr.offsets.push_back(std::ssize(csr.indices));
  }
  for (size_t edits = choices.Below(3); edits > 0; --edits) {
    std::vector<int64_t>& list = choices.OneIn(2) ? csr.offsets : csr.indices;
    if (list.size() < 3) continue;
    list[choices.Below(list.size())] = choices.AwkwardInteger();
    if (choices.OneIn(8)) list.pop_back();
  }
  return csr;
}

// Column by column, or nothing if the structure is not valid.
std::optional<std::vector<std::vector<float>>> Densified(const Csr& csr) {
  if (csr.indices.size() != csr.values.size()) return std::nullopt;
  std::vector dense(csr.columns, std::vector<float>(csr.offsets.size() - 1, NAN));
  for (size_t row = 0; row + 1 < csr.offsets.size(); ++row) {
    const int64_t begin = csr.offsets[row];
    const int64_t end = csr.offsets[row + 1];
    if (begin < 0 || begin > end || end > std::ssize(csr.values)) return std::nullopt;
    std::set<size_t> seen;
    for (int64_t entry = begin; entry < end; ++entry) {
      const auto column = static_cast<size_t>(csr.indices[entry]);
      if (column >= csr.columns || !seen.insert(column).second) return std::nullopt;
      dense[column][row] = csr.values[entry];
    }
  }
  return dense;
}

int OnlyBatch(void* batch, size_t index, RbBatch* out) {
  *out = *static_cast<RbBatch*>(batch);
  return index == 0 ? 1 : 0;
}

}  // namespace

bool TryCsr(Choices& choices) {
  // A copy has no spare room, in which a read past the end would go unseen.
  const Csr drawn = NearlyValidCsr(choices);
  const Csr csr = drawn;  // NOLINT(performance-unnecessary-copy-initialization)
  std::vector<float> labels(csr.offsets.size() - 1);
  for (float& label : labels) label = static_cast<float>(choices.Below(4));
  const RbArray label = ViewOf(labels);
  RbDatasetInfo info{};
  info.labels = &label;
  info.label_count = 1;

  const std::array arrays = {ViewOf(csr.offsets), ViewOf(csr.indices), ViewOf(csr.values)};
  RbBatch batch{arrays.data(), labels.size(), csr.columns, 1, &info};
  RbDataset* made = nullptr;
  const bool is_taken = Succeeds(
      choices.OneIn(3) ? RbDatasetCreateFromBatches(OnlyBatch, &batch, NAN, nullptr, nullptr, &made)
                       : RbDatasetCreateCsr(arrays.data(), &arrays[1], &arrays[2], csr.columns,
                                            &info, nullptr, &made));
  const OwnedDataset sparse(made, RbDatasetFree);
  const auto cells = Densified(csr);
  Require(is_taken == cells.has_value(), "just the valid ones are taken");
  if (!cells) return false;

  std::vector<RbArray> columns;
  for (const std::vector<float>& column : *cells) columns.push_back(ViewOf(column));
  Succeeds(RbDatasetCreateDense(columns.data(), csr.columns, labels.size(), &info, nullptr, &made));
  const OwnedDataset dense(made, RbDatasetFree);
  const std::optional<std::string> model = Train(sparse.get(), {});
  Require(model && model == Train(dense.get(), {}), "it trains as its dense form does");
  return true;
}

}  // namespace reproboost::fuzz
