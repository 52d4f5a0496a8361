#include "src/conformance/stages/arithmetic_stages.h"

#include <cmath>
#include <limits>

#include "src/conformance/problems/random.h"
#include "src/conformance/reference/reference.h"

namespace reproboost {
namespace {

constexpr size_t kArgumentsPerRow = 3;

// With zero for missing.
std::vector<double> Widened(const std::vector<float>& values) {
  std::vector<double> wide;
  for (const float value : values) wide.push_back(std::isnan(value) ? 0 : value);
  return wide;
}

}  // namespace

// For each row: its first feature, a point of exp's whole range, and any bit pattern at all.
std::vector<float> ExpLogArguments(const Problem& problem) {
  const std::vector<float>& first = problem.table.columns.front();
  std::vector<float> arguments = first;
  Random random(first.size());
  for (size_t row = 0; row < first.size(); ++row) {
    arguments.push_back(static_cast<float>(random.Uniform() * 200 - 106));
  }
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  arguments.insert(arguments.end(), {0.0F, -0.0F, 1.0F, kInfinity, -kInfinity});
  while (arguments.size() < kArgumentsPerRow * first.size()) {
    arguments.push_back(BitCast<float>(static_cast<uint32_t>(random.Next())));
  }
  return arguments;
}

Outcome ExpectedExpLog(const Problem& problem) {
  const std::vector<float> arguments = ExpLogArguments(problem);
  Outcome outcome;
  for (const float x : arguments) outcome.AddFloat("exp", Exp(x));
  for (const float x : arguments) outcome.AddFloat("log", Log(x));
  for (const float x : arguments) {
    const volatile float square = x * x;  // Rounded, even if this build would fuse the two steps.
    outcome.AddFloat("x*x-1", square - 1);
  }
  for (const float x : arguments) outcome.AddFloat("1/x", 1 / x);
  return outcome;
}

Outcome ActualExpLog(const Trial& trial) {
  const std::vector<float> arguments = ExpLogArguments(trial.problem());
  const auto rows = static_cast<ptrdiff_t>(trial.dataset().rows());
  Outcome outcome;
  for (const auto& [name, probe] : {std::pair{"exp", Probe::kExp},
                                    {"log", Probe::kLog},
                                    {"x*x-1", Probe::kSquareMinusOne},
                                    {"1/x", Probe::kReciprocal}}) {
    for (auto first = arguments.begin(); first != arguments.end(); first += rows) {
      const std::vector<float> shuffled = trial.Shuffle(std::vector(first, first + rows));
      for (const float result : trial.Unshuffle(trial.backend().Evaluate(probe, shuffled))) {
        outcome.AddFloat(name, result);
      }
    }
  }
  return outcome;
}

std::map<std::string, std::vector<double>> SumTerms(const Problem& problem) {
  const Table& table = problem.table;
  std::map<std::string, std::vector<double>> terms = {{"features", Widened(table.columns.front())},
                                                      {"labels", Widened(table.labels)}};
  if (!table.weights.empty()) terms["weights"] = Widened(table.weights);
  return terms;
}

Outcome ExpectedSums(const Problem& problem) {
  Outcome outcome;
  for (const auto& [name, terms] : SumTerms(problem))
    outcome.AddDouble(name, reference::Sum(terms));
  return outcome;
}

Outcome ActualSums(const Trial& trial) {
  Outcome outcome;
  for (const auto& [name, terms] : SumTerms(trial.problem())) {
    outcome.AddDouble(name, trial.backend().Sum(ArrayView::Of(trial.Shuffle(terms))).Round());
  }
  return outcome;
}

}  // namespace reproboost
