// The named problems that the tests and the conformance driver run.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "src/boost/params.h"
#include "src/conformance/problems/generator.h"

namespace reproboost {

// How the first column's cuts are compared with stock XGBoost's.
struct StockCutsCheck {
  size_t max_bin;
  Margin rank_margin;
};

struct Configuration {
  std::string_view name;
  TableSpec table;
  ParamTexts params;
  // Empty where our rule departs from stock's on purpose, by capping heavy values.
  std::optional<StockCutsCheck> stock_cuts = std::nullopt;

  Table GenerateTable() const { return Generate(table, /*seed=*/1); }
  ParamTexts ParamsUnder(size_t algorithm_version) const {
    ParamTexts texts = params;
    texts.emplace_back("algorithm_version", std::to_string(algorithm_version));
    return texts;
  }
  bool IsTooLargeToEmulate() const { return table.rows * table.columns > 500'000; }
};

std::span<const Configuration> Configurations();
// Throws if there is none of that name.
const Configuration& ConfigurationNamed(std::string_view name);

}  // namespace reproboost
