// Each stage, gradient sums, histograms and whole models among them, along each axis of the
// promise.
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/stage.h"
#include "tests/support/backend_test.h"

#ifndef RB_WITHOUT_CUDA
#include "tests/backend/atomic_histogram.h"
#endif

namespace reproboost {
namespace {

struct Way {
  int threads = 2;
  uint64_t variant = 0;
  uint64_t shuffle_seed = 0;
  Packing packing = {};
};

class Invariance : public BackendTest {
 protected:
  // The first difference from the stage's expected outcome, for each way that has one.
  std::vector<std::string> Differences(const Stage& stage, const Problem& problem,
                                       const std::vector<Way>& ways) const {
    const Outcome expected = stage.expected(problem);
    std::vector<std::string> differences;
    for (size_t index = 0; index < ways.size(); ++index) {
      const Way& way = ways[index];
      const Context context(way.threads);
      const auto backend = Open(context, way.variant);
      const Trial trial(problem, *backend, context, way.shuffle_seed, way.packing);
      if (const auto difference = stage.actual(trial).FirstDifferenceFrom(expected)) {
        differences.push_back(Concat("way ", index, ": ", *difference));
      }
    }
    return differences;
  }

  // Every way must give the reference's bits, and so one another's and every other back end's.
  void ExpectReferenceBits(const Problem& problem, const std::vector<Way>& ways) const {
    for (const Stage& stage : Stages()) {
      EXPECT_THAT(Differences(stage, problem, ways), testing::IsEmpty()) << stage.name;
    }
  }

  // Regression with one and with several limbs, and two and three classes; dense and sparse;
  // sampling, categories and constraints.
  void ExpectReferenceBits(const std::vector<Way>& ways) const {
    for (const char* name : {"f16", "wide-weights", "f32", "sparse", "sampled", "categories",
                             "constrained", "quantiles"}) {
      SCOPED_TRACE(name);
      ExpectReferenceBits(Problem(ConfigurationNamed(name)), ways);
    }
  }
};
RB_TEST_ON_ALL_BACKENDS(Invariance);

TEST_P(Invariance, RepeatsUnderOtherSchedulesAndGeometries) {
  ExpectReferenceBits({{.variant = 0}, {.variant = 1}, {.variant = 2}, {.variant = 3}});
}

TEST_P(Invariance, ThreadCounts) {
  // Long enough that the host splits every step among its threads. A device uses them only to read.
  TableSpec spec = ConfigurationNamed("f16").table;
  spec.rows = GetParam() == "cuda-emulated" ? 5000 : 50000;
  const std::vector<Way> ways = {{.threads = 1}, {.threads = 2}, {.threads = 3}, {.threads = 8}};
  ExpectReferenceBits(Problem(Generate(spec, 2), {{"max_depth", "4"}}), ways);
  spec.labels = ConfigurationNamed("f32").table.labels;
  ExpectReferenceBits(
      Problem(Generate(spec, 3), {{"objective", "binary:logistic"}, {"max_depth", "4"}}), ways);
}

TEST_P(Invariance, RowOrders) { ExpectReferenceBits({{.shuffle_seed = 1}, {.shuffle_seed = 2}}); }

TEST_P(Invariance, ContainersAndBatches) {
  ExpectReferenceBits({{.packing = {Container::kRowMajorFloat64}},
                       {.packing = {Container::kCsr}},
                       {.packing = {Container::kColumns, 333}},
                       {.packing = {Container::kCsr, 77}}});
}

TEST_P(Invariance, EveryWidthOfTable) {
  for (const size_t columns : {1, 2, 7, 8, 15, 35, 64, 65, 130}) {
    SCOPED_TRACE(columns);
    TableSpec spec = ConfigurationNamed("f16").table;
    spec.rows = 150;
    spec.columns = columns;
    Problem problem(Generate(spec, columns), {{"max_depth", "2"}});
    problem.rounds = 1;
    ExpectReferenceBits(problem, {{.variant = columns}});
  }
}

// The control: a histogram of the labels, by the first column, summed with atomics of type Sum.
template <typename Sum>
Outcome AtomicHistogramOf(const Problem& problem, const Trial* trial) {
  constexpr size_t kBins = 8;
  const Cuts cuts = reference::CutsOf(problem.table, kBins);
  std::vector<uint32_t> bins;
  std::vector<Sum> values;
  for (size_t row = 0; row < problem.table.rows(); ++row) {
    bins.push_back(std::max(reference::BinOf(problem.table, cuts, 0, row), 0));
    values.push_back(static_cast<Sum>(problem.table.labels[row] * 1234.567F));
  }
  std::vector<Sum> sums(kBins);
  const std::string where = trial == nullptr ? "cpu" : trial->backend().Implementation();
  if (trial != nullptr) {
    bins = trial->Shuffle(bins);
    values = trial->Shuffle(values);
  }
  if (where.starts_with("cpu")) {
    for (size_t row = 0; row < bins.size(); ++row) sums[bins[row]] += values[row];
#ifndef RB_WITHOUT_CUDA
  } else if (where == "cuda-emulated") {
    emulated_gpu::AtomicHistogram<Sum>(trial->context(), bins, values, sums);
  } else {
    gpu::AtomicHistogram<Sum>(trial->context(), bins, values, sums);
#endif
  }
  Outcome outcome;
  for (const Sum sum : sums) outcome.AddDouble("sums", sum);
  return outcome;
}

template <typename Sum>
constexpr Stage kControl{
    "control", [](const Problem& problem) { return AtomicHistogramOf<Sum>(problem, nullptr); },
    [](const Trial& trial) { return AtomicHistogramOf<Sum>(trial.problem(), &trial); }};

TEST_P(Invariance, FloatAtomicsFailThisTestWhereIntegerOnesPass) {
  const Problem problem(ConfigurationNamed("f16"));
  const std::vector<Way> ways = {{.shuffle_seed = 1}, {.variant = 1, .shuffle_seed = 2}};
  EXPECT_THAT(Differences(kControl<float>, problem, ways), testing::SizeIs(ways.size()));
  EXPECT_THAT(Differences(kControl<int32_t>, problem, ways), testing::IsEmpty());
}

}  // namespace
}  // namespace reproboost
