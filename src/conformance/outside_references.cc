#include "src/conformance/outside_references.h"

#include <cmath>
#include <iomanip>

#include "src/conformance/stages/arithmetic_stages.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost::check {
namespace {

std::string Beyond(const std::string& what, double own, const std::string& other, double theirs) {
  return Concat(std::setprecision(17), what, " is ", own, ", beyond the margin around ", other, " ",
                theirs);
}

// The share of the first column's weight that lies below `cut`.
double RankOf(const Table& table, float cut) {
  double below = 0;
  double total = 0;
  for (size_t row = 0; row < table.rows(); ++row) {
    const float value = table.columns.front()[row];
    if (!std::isnan(value)) total += table.Weight(row);
    if (value < cut) below += table.Weight(row);
  }
  return below / total;
}

}  // namespace

std::optional<std::string> CompareWithLibm(const Problem& problem, const Outcome& outcome) {
  const std::vector<float> arguments = ExpLogArguments(problem);
  for (const std::string name : {"exp", "log"}) {
    const std::vector<double> results = outcome.Values(name);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const double x = arguments[i];
      const auto libm = static_cast<float>(name == "exp" ? std::exp(x) : std::log(x));
      if (!kFloat32Margin.Allows(results[i], libm, libm)) {
        return Beyond(Concat(name, "(", std::hexfloat, x, ")"), results[i], "libm's", libm);
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> CompareWithPlainSums(const TableSpec& spec, const Problem& problem,
                                                const Outcome& outcome) {
  std::map<std::string, Margin> margins = {{"features", spec.features.margin},
                                           {"labels", spec.labels.margin}};
  if (spec.weights) margins.emplace("weights", spec.weights->margin);
  for (const auto& [name, terms] : SumTerms(problem)) {
    double plain = 0;
    double magnitudes = 0;
    for (const double term : terms) {
      plain += term;
      magnitudes += std::abs(term);
    }
    const double exact = outcome.Values(name).front();
    if (!margins.at(name).Allows(exact, plain, magnitudes)) {
      return Beyond("the sum of the " + name, exact, "the plain float64 sum", plain);
    }
  }
  return std::nullopt;
}

std::optional<std::string> CompareWithStockCuts(const StockCutsCheck& check, const Trial& trial,
                                                const std::string& recorded) {
  const std::vector<float> stock = ParseFloats(recorded).value_or(std::vector<float>());
  const Cuts cuts = ComputeCuts(trial.dataset(), check.max_bin, trial.backend());
  const std::span<const float> own = cuts.Of(0).first(cuts.Of(0).size() - 1);
  if (own.size() != stock.size()) {
    return Concat("column 0 has ", own.size(), " inner cuts, and in stock XGBoost ", stock.size());
  }
  for (size_t i = 0; i < own.size(); ++i) {
    const double rank = RankOf(trial.problem().table, own[i]);
    const double stock_rank = RankOf(trial.problem().table, stock[i]);
    if (!check.rank_margin.Allows(rank, stock_rank, stock_rank)) {
      return Beyond(Concat("the rank of cut ", i), rank, "stock XGBoost's", stock_rank);
    }
  }
  return std::nullopt;
}

Baselines::Key StockCutsKey(const Configuration& configuration, const std::string& scope) {
  return {std::string(kStockSource), "cuts", std::string(configuration.name), scope};
}

}  // namespace reproboost::check
