#include "src/conformance/stages/stage.h"

#include <array>
#include <numeric>
#include <utility>

#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/arithmetic_stages.h"
#include "src/conformance/stages/prediction_stage.h"
#include "src/conformance/stages/table_stages.h"
#include "src/conformance/stages/tree_stages.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

std::vector<size_t> OrderOf(const Problem& problem, uint64_t seed) {
  const size_t rows = problem.table.rows();
  if (seed != 0 && problem.params.objective.IsUnbiased())
    return WithQueriesInOrder(problem.table, RandomOrder(rows, seed));
  if (seed != 0) return RandomOrder(rows, seed);
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), size_t{0});
  return order;
}

}  // namespace

Problem::Problem(const Configuration& configuration, size_t algorithm_version)
    : Problem(configuration.GenerateTable(), configuration.ParamsUnder(algorithm_version)) {}

Problem::Problem(Table rows, const ParamTexts& texts)
    : table(std::move(rows)),
      params(ParseParams(texts)),
      cuts(reference::CutsOf(table, params.max_bin)) {}

const Model& Problem::ReferenceModel() const {
  if (!model_) model_ = reference::Train(table, params, rounds);
  return *model_;
}

Trial::Trial(const Problem& problem, Backend& backend, const Context& context,
             uint64_t shuffle_seed, Packing packing)
    : problem_(problem),
      backend_(backend),
      context_(context),
      order_(OrderOf(problem, shuffle_seed)),
      dataset_(MakeDataset(Reordered(problem.table, order_), context, packing)) {}

std::span<const Stage> Stages() {
  static constexpr auto kStages = std::to_array<Stage>({
      {"exp-log", ExpectedExpLog, ActualExpLog, Witness::kLibm},
      {"exact-sum", ExpectedSums, ActualSums, Witness::kPlainSums},
      {"cuts", ExpectedCuts, ActualCuts, Witness::kStockCuts},
      {"bins", ExpectedBins, ActualBins},
      {"gradients", ExpectedGradients, ActualGradients},
      {"histogram", ExpectedHistograms, ActualHistograms},
      {"split", ExpectedSplits, ActualSplits},
      {"partition", ExpectedPartition, ActualPartition},
      {"model", ExpectedModel, ActualModel, Witness::kCApi},
      {"evaluation", ExpectedEvaluation, ActualEvaluation},
      {"prediction", ExpectedPrediction, ActualPrediction},
      {"update", ExpectedUpdate, ActualUpdate},
  });
  return kStages;
}

const Stage& StageNamed(std::string_view name) {
  for (const Stage& stage : Stages()) {
    if (stage.name == name) return stage;
  }
  Reject("there is no stage '", name, "'");
}

}  // namespace reproboost
