// Comparisons with what others compute. Only these have margins.
#pragma once

#include <optional>
#include <string>

#include "src/conformance/baselines.h"
#include "src/conformance/stages/stage.h"

namespace reproboost::check {

// Each returns the first result that lies outside its margin, if any does.

std::optional<std::string> CompareWithLibm(const Problem& problem, const Outcome& outcome);

std::optional<std::string> CompareWithPlainSums(const TableSpec& spec, const Problem& problem,
                                                const Outcome& outcome);

// `recorded` is stock's inner cuts of the first column, between commas.
std::optional<std::string> CompareWithStockCuts(const StockCutsCheck& check, const Trial& trial,
                                                const std::string& recorded);

Baselines::Key StockCutsKey(const Configuration& configuration, const std::string& scope);

}  // namespace reproboost::check
