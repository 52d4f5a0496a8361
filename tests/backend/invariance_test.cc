// Each stage, gradient sums, histograms and whole models among them, along each axis of the
// promise.
#include "tests/support/backend_test.h"
#include "tests/support/stages/stage.h"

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
  // Every way must give the reference's bits, and so one another's and every other back end's.
  void ExpectReferenceBits(const Problem& problem, const std::vector<Way>& ways) const {
    for (const Stage& stage : Stages()) {
      const Outcome expected = stage.expected(problem);
      for (size_t index = 0; index < ways.size(); ++index) {
        const Way& way = ways[index];
        const Context context(way.threads);
        const auto backend = Open(context, way.variant);
        const Trial trial(problem, *backend, context, way.shuffle_seed, way.packing);
        EXPECT_EQ(stage.actual(trial).FirstDifferenceFrom(expected), std::nullopt)
            << "stage " << stage.name << ", way " << index;
      }
    }
  }

  // Regression with one and with several limbs, and two and three classes; dense and sparse.
  void ExpectReferenceBits(const std::vector<Way>& ways) const {
    for (const char* name : {"f16", "wide-weights", "f32", "sparse"}) {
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

}  // namespace
}  // namespace reproboost
