#include "src/predict/unknown_categories.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "src/data/canonical.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// A column that may hold unknown categories.
struct Suspect {
  size_t column;
  size_t codes;                                    // All from here on are unknown.
  std::vector<std::optional<CategoryCode>> known;  // By code, if the data lists its categories.

  bool Knows(CategoryCode code) const { return code < codes && (known.empty() || known[code]); }
};

struct Tally {
  size_t cells = 0;
  CategoryCode lowest = kMaxCategories;
};

std::vector<Suspect> SuspectsIn(const Schema& known, const Schema& data) {
  std::vector<Suspect> suspects;
  for (size_t column = 0; column < data.columns; ++column) {
    const std::vector<Category>& own = known.DictionaryOf(column).values;
    const std::vector<Category>& listed = data.DictionaryOf(column).values;
    if (listed.empty()) {
      const bool is_unchecked = known.IsCategorical(column) && !data.IsCategorical(column);
      if (own.empty() && !is_unchecked) continue;
      suspects.push_back({column, own.empty() ? kMaxCategories : own.size(), {}});
    } else if (!own.empty() && own != listed) {
      auto codes = FindCodes(listed, own);
      if (std::ranges::none_of(codes, std::logical_not<>())) continue;
      suspects.push_back({column, listed.size(), std::move(codes)});
    }
  }
  return suspects;
}

// Calls visit(index of the suspect, row, value) for the values that are present.
template <typename Visit>
void ForEachCell(const BatchReader& reader, Range rows, std::span<const Suspect> suspects,
                 Visit visit) {
  if (reader.is_dense()) {
    std::vector<float> values(rows.size());
    for (size_t index = 0; index < suspects.size(); ++index) {
      const size_t column = suspects[index].column;
      reader.ReadDense(rows, {column, column + 1}, values.data(), rows.size());
      for (size_t i = 0; i < values.size(); ++i) {
        if (!IsNan(values[i])) visit(index, rows.begin + i, values[i]);
      }
    }
    return;
  }
  SparseTile tile;
  reader.ReadSparse(rows, {0, reader.columns()}, tile);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t entry = tile.offsets[i]; entry < tile.offsets[i + 1]; ++entry) {
      const auto found =
          std::ranges::lower_bound(suspects, tile.columns[entry], {}, &Suspect::column);
      if (found == suspects.end() || found->column != tile.columns[entry]) continue;
      visit(found - suspects.begin(), rows.begin + i, tile.values[entry]);
    }
  }
}

}  // namespace

std::vector<UnknownCategories> FindUnknownCategories(const Schema& known, const Dataset& dataset,
                                                     WeightlessRows weightless,
                                                     const Context& context) {
  const Schema& data = dataset.schema();
  const std::vector<Suspect> suspects = SuspectsIn(known, data);
  if (suspects.empty()) return {};
  std::vector<std::vector<Tally>> by_thread(context.threads(), std::vector<Tally>(suspects.size()));
  const auto count = [&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range rows, size_t thread) {
      ForEachCell(reader, rows, suspects, [&](size_t index, size_t row, float value) {
        if (!IsCodeOrMissing(value)) {
          Reject(data.Describe(suspects[index].column), ", row ", row, ": ", FloatText(value),
                 " is not a category code; use whole numbers from 0, and NaN for missing");
        }
        const auto code = static_cast<CategoryCode>(value);
        if (suspects[index].Knows(code)) return;
        Tally& tally = by_thread[thread][index];
        tally = {tally.cells + 1, std::min(tally.lowest, code)};
      });
    });
  };
  dataset.ForEachBatch(count, weightless);

  std::vector<UnknownCategories> found;
  for (size_t index = 0; index < suspects.size(); ++index) {
    Tally all;
    for (const std::vector<Tally>& part : by_thread) {
      all = {all.cells + part[index].cells, std::min(all.lowest, part[index].lowest)};
    }
    const size_t column = suspects[index].column;
    if (all.cells > 0)
      found.push_back({column, all.cells, data.DictionaryOf(column).ValueOf(all.lowest)});
  }
  return found;
}

void WarnOfUnknownCategories(const Schema& known, const Dataset& dataset, const Context& context) {
  constexpr size_t kShown = 5;
  const auto found = FindUnknownCategories(known, dataset, WeightlessRows::kShow, context);
  if (found.empty()) return;
  std::string text = "categories that the model does not list are treated as unseen in training";
  for (size_t i = 0; i < std::min(found.size(), kShown); ++i) {
    text +=
        Concat(i == 0 ? ": " : "; ", found[i].cells, " cell(s) of ",
               dataset.schema().Describe(found[i].column), ", such as ", Describe(found[i].first));
  }
  if (found.size() > kShown) text += Concat("; and ", found.size() - kShown, " more column(s)");
  context.Warn(text);
}

}  // namespace reproboost
