#include "src/conformance/case.h"

#include <array>
#include <exception>

#include "src/backend/cpu/cpu_backend.h"
#include "src/boost/trainer.h"
#include "src/conformance/implementations/c_api_client.h"
#include "src/conformance/implementations/float_modes.h"
#include "src/conformance/outside_references.h"
#include "src/conformance/problems/thread_workers.h"
#include "src/conformance/stages/table_stages.h"
#include "src/data/join.h"
#include "src/model/digest.h"
#include "src/runtime/error.h"
#include "src/runtime/float_environment.h"

namespace reproboost::check {
namespace {

// Run 0 is the plain one. The lists have different lengths, so later runs mix them.
struct Run {
  explicit Run(size_t index)
      : number(index),
        threads(std::array{2, 3, 8, 1}[index % 4]),
        packing(std::to_array<Packing>({{Container::kColumns},
                                        {Container::kRowMajorFloat64},
                                        {Container::kCsr},
                                        {Container::kColumns, 701},
                                        {Container::kCsr, 1999},
                                        {Container::kRowMajorFloat64, 257},
                                        {Container::kColumns}})[index % 7]),
        mode(kFloatModes[index % kFloatModes.size()]) {}

  std::string Describe() const {
    if (number == 0) return "as given";
    return Concat("repeat ", number, " (shuffled, ", threads, " thread(s), ", mode.name, ")");
  }

  size_t number;
  int threads;
  Packing packing;
  FloatMode mode;
};

}  // namespace

Case::Case(const Stage& stage, const Configuration& configuration, const Problem& problem)
    : stage_(stage),
      configuration_(configuration),
      problem_(problem),
      expected_(stage.expected(problem)),
      digest_(expected_.Digest()) {}

Baselines::Key Case::GoldenKey(const std::string& scope) const {
  return {OwnSource(problem_.params.algorithm.version), std::string(stage_.name),
          std::string(configuration_.name), scope};
}

Verdict Case::Check(const Implementation& implementation, const std::string& name,
                    const Options& options, const Baselines& golden, const Baselines& stock) const {
  try {
    Fault fault = CheckGolden(name, golden);
    for (size_t run = 0; !fault && run <= options.repeats; ++run) {
      fault = CheckRun(implementation, run, options, stock);
    }
    if (!fault && stage_.witness == Witness::kCApi) fault = CheckOnWorkers(implementation);
    if (!fault && stage_.witness == Witness::kCApi && !implementation.device.empty()) {
      fault = CheckThroughCApi(implementation.device);
    }
    return fault ? Verdict{State::kFailed, *fault} : Verdict{State::kPassed};
  } catch (const Error& error) {
    const bool is_lacking = error.kind() == ErrorKind::kUnsupported;
    return {is_lacking ? State::kUnimplemented : State::kFailed, error.what()};
  } catch (const std::exception& error) {
    return {State::kFailed, error.what()};
  }
}

// The back end is held to the reference, element by element, and the reference to the digest.
Case::Fault Case::CheckGolden(const std::string& name, const Baselines& golden) const {
  const std::optional<std::string> recorded = golden.Find(GoldenKey(name));
  if (!recorded) return Concat("there is no golden digest for ", GoldenKey(name).source);
  if (*recorded == digest_) return std::nullopt;
  return Concat("the reference's digest is ", digest_, ", but the golden one is ", *recorded);
}

Case::Fault Case::CheckRun(const Implementation& implementation, size_t index,
                           const Options& options, const Baselines& stock) const {
  const Run run(index);
  const ScopedFloatMode left_by_caller(run.mode, run.threads);
  // As at the C API, only the calling thread is put right here; the others must see to themselves.
  const ScopedFloatEnvironment environment;
  const Context context(run.threads);
  const auto backend = implementation.open(context, index);
  const Trial trial(problem_, *backend, context, index, run.packing);
  const Outcome outcome = stage_.actual(trial);
  if (const Fault fault = outcome.FirstDifferenceFrom(expected_)) {
    return Concat(run.Describe(), ": ", *fault);
  }
  return index == 0 ? CheckOutside(trial, outcome, options, stock) : std::nullopt;
}

Case::Fault Case::CheckOutside(const Trial& trial, const Outcome& outcome, const Options& options,
                               const Baselines& stock) const {
  if (stage_.witness == Witness::kLibm) return CompareWithLibm(problem_, outcome);
  if (stage_.witness == Witness::kPlainSums) {
    return CompareWithPlainSums(configuration_.table, problem_, outcome);
  }
  if (stage_.witness != Witness::kStockCuts || !configuration_.stock_cuts) return std::nullopt;
  const auto recorded = stock.Find(StockCutsKey(configuration_, options.stock));
  if (!recorded) return Concat("no cuts are recorded from XGBoost ", options.stock);
  return CompareWithStockCuts(*configuration_.stock_cuts, trial, *recorded);
}

// The implementation has a third of the rows, the CPU the rest, and one more worker has none.
Case::Fault Case::CheckOnWorkers(const Implementation& implementation) const {
  const std::vector<Table> shares = Shares(problem_.table, {1, 0, 2});
  const auto train = [&](const std::shared_ptr<Workers>& workers) {
    const ScopedFloatEnvironment environment;
    const Context context(1);
    const size_t rank = workers->rank();
    const auto backend = rank == 0 ? implementation.open(context, 0) : cpu::MakeBackend(context);
    const Dataset dataset = Join(MakeDataset(shares[rank], context), workers);
    Trainer trainer(problem_.params, dataset, *backend, context);
    for (size_t round = 0; round < problem_.rounds; ++round) trainer.BoostRound();
    return Digest(trainer.model());
  };
  const std::string expected = ModelDigestOf(expected_);
  for (const WorkerOutcome& outcome : RunWorkers(shares.size(), train)) {
    if (outcome.result != expected)
      return Concat("on ", shares.size(), " workers: ", outcome.result, ", expected ", expected);
  }
  return std::nullopt;
}

// What users really call, with nothing of ours between it and the caller's settings.
Case::Fault Case::CheckThroughCApi(const std::string& device) const {
  constexpr int kThreads = 2;
  const std::string expected = ModelDigestOf(expected_);
  ParamTexts params = configuration_.ParamsUnder(problem_.params.algorithm.version);
  params.insert(params.end(), {{"device", device}, {"nthread", std::to_string(kThreads)}});
  for (const FloatMode& mode : kFloatModes) {
    const ScopedFloatMode left_by_caller(mode, kThreads);
    const std::string digest = DigestAfter(problem_.rounds, TrainerOf(problem_.table, params));
    if (digest != expected) {
      return Concat("through the C API, with ", mode.name, ": the model's digest is ", digest,
                    ", expected ", expected);
    }
  }
  return std::nullopt;
}

}  // namespace reproboost::check
