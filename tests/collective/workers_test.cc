#include <gmock/gmock.h>

#include <limits>
#include <string>
#include <vector>

#include "src/backend/cpu/cpu_backend.h"
#include "src/boost/evaluator.h"
#include "src/collective/frames.h"
#include "src/conformance/problems/thread_workers.h"
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/stage.h"
#include "src/data/join.h"
#include "src/model/digest.h"
#include "src/sketch/merged_values.h"
#include "tests/support/backend_test.h"

namespace reproboost {
namespace {

using testing::Each;
using testing::Field;
using testing::HasSubstr;

auto AllSay(const std::string& text) {
  return Each(Field(&WorkerOutcome::result, HasSubstr(text)));
}

class Sharing : public BackendTest {
 protected:
  using Work = std::function<std::string(const Dataset&, Backend&, const Context&)>;

  // Worker 0 has the back end under test, and the others the CPU.
  std::vector<WorkerOutcome> Run(const std::vector<Table>& shares, const Work& work) const {
    return RunWorkers(shares.size(), [&](const std::shared_ptr<Workers>& workers) {
      const size_t rank = workers->rank();
      const Context context(1 + static_cast<int>(rank % 2));
      const auto backend = rank == 0 ? Open(context, shares.size()) : cpu::MakeBackend(context);
      const Packing packing{static_cast<Container>(rank % 3), 300};
      return work(Join(MakeDataset(shares[rank], context, packing), workers), *backend, context);
    });
  }

  // The digest, and then the scores.
  static Work Training(const Params& params, size_t rounds) {
    return [=](const Dataset& dataset, Backend& backend, const Context& context) {
      Trainer trainer(params, dataset, backend, context);
      Evaluator evaluator(trainer, dataset);
      std::string scores;
      for (size_t round = 0; round < rounds; ++round) {
        trainer.BoostRound();
        for (const double score : evaluator.Scores()) scores += Concat(" ", std::hexfloat, score);
      }
      return Digest(trainer.model()) + scores;
    };
  }
};
RB_TEST_ON_ALL_BACKENDS(Sharing);

TEST_P(Sharing, AnyWorkersGiveTheReferenceModelAndOneSetOfScores) {
  const std::vector<std::vector<size_t>> splits = {{1, 3}, {0, 1, 1}, {1, 0, 7, 2, 1}};
  for (size_t turn = 0; const Configuration& configuration : Configurations()) {
    if (configuration.IsTooLargeToEmulate()) continue;
    SCOPED_TRACE(configuration.name);
    const Problem problem(configuration);
    const Work work = Training(problem.params, problem.rounds);
    const std::string alone =
        work(MakeDataset(problem.table, context_), *cpu::MakeBackend(context_), context_);
    ASSERT_THAT(alone, testing::StartsWith(Digest(problem.ReferenceModel())));
    EXPECT_THAT(Run(Shares(problem.table, splits[turn++ % splits.size()]), work), AllSay(alone));
  }
}

TEST_P(Sharing, AreasAndDuplicateIndicesSpanManyChunks) {
  if (GetParam() == "cuda-emulated") GTEST_SKIP() << "too large to emulate";
  for (const char* name : {"f32", "sampled"}) {
    TableSpec spec = ConfigurationNamed(name).table;
    spec.rows = 120'000;
    spec.weights = ConfigurationNamed("categories").table.weights;
    Table table = Generate(spec, 1);
    table.weights.resize(name == std::string("f32") ? spec.rows : 0);
    ParamTexts texts = ConfigurationNamed(name).params;
    texts.insert(texts.end(),
                 {{"subsample", "0.6"}, {"eval_metric", "auc"}, {"eval_metric", "aucpr"}});
    const Work work = Training(ParseParams(texts), 2);
    const std::string alone = work(MakeDataset(table, context_), *backend_, context_);
    EXPECT_THAT(Run(Shares(table, {3, 1, 4}), work), AllSay(alone));
  }
}

TEST_P(Sharing, AHundredTimesTheRowsCostOnlyAFewBitsMoreForEachSum) {
  if (GetParam() != "cpu") GTEST_SKIP() << "the back end has no part in it";
  const auto bytes = [&](size_t rows, size_t rounds) {
    TableSpec spec = ConfigurationNamed("f32").table;
    spec.rows = rows;
    const Params params = ParseParams({{"objective", "binary:logistic"}, {"max_depth", "2"}});
    return Run(Shares(Generate(spec, 1), {1, 1}), Training(params, rounds)).front().bytes;
  };
  // Counts go from 10 bits to 17, and sums from about 33 to 40.
  EXPECT_LT(bytes(200'000, 0), bytes(2000, 0) * 2);
  EXPECT_LT(bytes(200'000, 3) - bytes(200'000, 0), (bytes(2000, 3) - bytes(2000, 0)) * 1.5);
}

// Once `calls_left` is used up, one call adds only a frame's head, and the later ones fail.
std::shared_ptr<Workers> Dying(Workers& sound, const std::shared_ptr<int>& calls_left) {
  const auto allreduce = [&sound, calls_left](std::span<int64_t> words, Reduction reduction) {
    if (--*calls_left < -1) Fail(ErrorKind::kWorker, "lost contact");
    if (*calls_left == -1) words = words.first(std::min<size_t>(words.size(), 2));
    reduction == Reduction::kMax ? sound.MaxEach(words) : sound.SumEach(words);
  };
  return std::make_shared<Workers>(sound.rank(), sound.count(), InFrames(sound.count(), allreduce));
}

TEST_P(Sharing, ARoundOrAScoreIsRightOrFailsThoughTheLastSumWasWrong) {
  if (GetParam() != "cpu") GTEST_SKIP() << "the back end has no part in it";
  const Table table = Generate(ConfigurationNamed("f32").table, 1);
  const Params params = ParseParams({{"objective", "binary:logistic"}, {"max_depth", "1"}});
  // Two workers with the same rows, so that they fail in the same call.
  const auto reported = [&](int sound_calls) {
    const auto work = [&](const std::shared_ptr<Workers>& workers) {
      const Context context(1);
      const auto calls_left = std::make_shared<int>(std::numeric_limits<int>::max());
      const Dataset dataset = Join(MakeDataset(table, context), Dying(*workers, calls_left));
      const auto backend = cpu::MakeBackend(context);
      Trainer trainer(params, dataset, *backend, context);
      Evaluator evaluator(trainer, dataset);
      *calls_left = sound_calls;
      std::string report;
      try {
        trainer.BoostRound();
        report = Digest(trainer.model());
        report += Concat(" ", std::hexfloat, evaluator.Scores().front());
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the report ends there.
      }
      return report;
    };
    return RunWorkers(2, work).front().result;
  };
  const std::string whole = reported(100);
  ASSERT_THAT(whole, HasSubstr(" 0x"));
  int sound_calls = 0;
  for (std::string report; report != whole; ++sound_calls) {
    report = reported(sound_calls);
    ASSERT_THAT(whole, testing::StartsWith(report)) << "after " << sound_calls << " calls";
  }
  EXPECT_GT(sound_calls, 4);
}

TEST_P(Sharing, OneWorkersFaultIsEveryonesError) {
  const Problem problem(ConfigurationNamed("f32"));
  const Work work = Training(problem.params, 1);
  const auto changed = [&](auto change) {
    std::vector<Table> shares = Shares(problem.table, {1, 1, 1});
    change(shares[2]);
    return Run(shares, work);
  };
  EXPECT_THAT(changed([](Table& own) { own.columns[1][5] = INFINITY; }), AllSay("column 1, row 5"));
  EXPECT_THAT(changed([](Table& own) { own.labels[7] = 2; }), AllSay("row 7: label 2 is out of"));
  EXPECT_THAT(changed([](Table& own) { own.columns.pop_back(); }),
              AllSay("worker 2 differs from that of worker 0 in its number of columns: 8, not 9"));
  EXPECT_THAT(changed([](Table& own) { own.weights = own.labels; }), AllSay("weight columns"));

  const auto on_second = [&](const Work& other) {
    return Run(Shares(problem.table, {1, 1}), [&](const Dataset& dataset, auto&... rest) {
      return (dataset.workers().rank() == 1 ? other : work)(dataset, rest...);
    });
  };
  Params deeper = problem.params;
  deeper.tree.max_depth = 9;
  EXPECT_THAT(on_second(Training(deeper, 1)),
              AllSay("differ in max_depth: it is '4' on worker 0, but '9' on worker 1"));
  EXPECT_THAT(on_second(Training(problem.params, 2)), AllSay("out of step"));
}

TEST(MergedValues, AreFoundThoughEachWorkerHasOnlyOneOfThem) {
  const auto outcomes = RunWorkers(3, [](const std::shared_ptr<Workers>& workers) {
    std::string said;
    const Context context(1, {nullptr, [&](const std::string& text) { said += text; }});
    // The last worker has no rows.
    const std::vector stamps(workers->rank() < 2 ? 5 : 0, 1'700'000'000 + workers->rank());
    const Batch batch = DenseBatch{stamps.size(), {ArrayView::Of(stamps)}};
    DatasetInputs inputs;
    inputs.features = std::make_shared<ResidentBatches>(std::vector<Batch>{batch});
    const Dataset dataset = Join(Dataset(std::move(inputs), context), workers);
    const Cuts cuts = ComputeCuts(dataset, 256, *cpu::MakeBackend(context));
    WarnOfMergedValues(dataset, cuts, 256, context);
    return said;
  });
  EXPECT_THAT(outcomes, AllSay("bins for column 0 (1 left)"));
}

}  // namespace
}  // namespace reproboost
