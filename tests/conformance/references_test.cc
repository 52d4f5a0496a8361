// The driver's baselines, configurations and margins.
#include <algorithm>
#include <cmath>
#include <set>
#include <type_traits>

#include "src/backend/cpu/cpu_backend.h"
#include "src/conformance/outside_references.h"
#include "src/conformance/stages/arithmetic_stages.h"
#include "tests/support/matchers.h"
#include "tools/baselines/stock_cuts.h"

namespace reproboost::check {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

static_assert(std::is_constructible_v<Margin, Relative, Absolute>);
static_assert(!std::is_constructible_v<Margin, Absolute, Relative>);
static_assert(!std::is_constructible_v<Margin, double, double>);

TEST(Baselines, LookupGoesFromTheMostSpecificScopeToTheCommonOne) {
  const Baselines baselines = Baselines::Parse(
      "x cuts u8 common any\nx cuts u8 3.4 version\r\n x cuts u8 3.4:cuda device\n", "text");
  EXPECT_EQ(baselines.Find({"x", "cuts", "u8", "3.4:cuda"}), "device");
  EXPECT_EQ(baselines.Find({"x", "cuts", "u8", "3.4:cpu"}), "version");
  EXPECT_EQ(baselines.Find({"x", "cuts", "u8", "3.1:cuda"}), "any");
  EXPECT_EQ(baselines.Find({"y", "cuts", "u8", "3.4:cuda"}), std::nullopt);
  EXPECT_THAT([] { Baselines::Parse("a b c d e\na b c d f", "text"); }, FailsWith("text, line 2"));
}

TEST(Baselines, OursHaveOnlyTheCommonScope) {
  const Baselines golden = BuiltInGolden();
  EXPECT_GE(golden.values().size(), kAlgorithms.size() * Stages().size() * Configurations().size());
  for (const auto& [key, digest] : golden.values()) {
    EXPECT_EQ(key.scope, kCommonScope) << key.stage << " " << key.configuration;
  }
}

std::set<std::string> ChangedBy(size_t version) {
  const Baselines golden = BuiltInGolden();
  std::set<std::string> changed;
  for (const auto& [key, digest] : golden.values()) {
    if (key.source != OwnSource(version)) continue;
    if (golden.Find({OwnSource(version - 1), key.stage, key.configuration, key.scope}) == digest)
      continue;
    changed.insert(key.stage + " " + key.configuration);
  }
  return changed;
}

TEST(Baselines, VersionThreeChangesOnlyWhatXgboostDidInItsVersion) {
  std::set<std::string> models;
  for (const std::string& name : ChangedBy(3)) models.insert(name.substr(name.find(' ') + 1));
  EXPECT_THAT(models, ElementsAre("absolute", "categories", "gamma", "hinge", "huber", "imbalanced",
                                  "no-gaps", "poisson", "projected", "sampled", "sparse",
                                  "squared-log", "tiny-rates", "tweedie", "u8", "vectors"));
}

TEST(Baselines, VersionTwoChangesOnlyModelsWithCategoriesOrABoundedIntercept) {
  EXPECT_THAT(
      ChangedBy(2),
      ElementsAre("evaluation tiny-rates", "model categories", "model no-gaps", "model projected",
                  "model rare-event", "model smoothed", "model tiny-rates", "model vectors",
                  "prediction tiny-rates", "update categories", "update no-gaps",
                  "update projected", "update rare-event", "update smoothed", "update vectors"));
}

TEST(Baselines, StocksAreWhatThisXgboostGives) {
  Baselines fresh;
  RecordStockCuts(fresh);
  ASSERT_FALSE(fresh.values().empty());
  for (const auto& [key, cuts] : fresh.values()) {
    EXPECT_NE(key.scope, kCommonScope);
    EXPECT_EQ(BuiltInStock().Find(key), cuts);
  }
}

TEST(Configurations, ValuesKeepToTheirTypesAndRanges) {
  const auto expect_fits = [](const InputSpec& spec, const std::vector<float>& values) {
    for (const float value : values) {
      if (std::isnan(value) || (value == 0 && spec.absent > 0)) continue;
      ASSERT_THAT(value, testing::AllOf(testing::Ge(spec.low), testing::Le(spec.high)));
      int exponent = 0;
      const float significand = std::ldexp(std::frexp(value, &exponent), 11);
      const float whole = spec.type == ValueType::kU8 ? value : significand;
      ASSERT_TRUE(spec.type == ValueType::kF32 || whole == std::trunc(whole)) << value;
    }
    const bool is_exact = spec.margin.relative.value == 0 && spec.margin.absolute.value == 0;
    EXPECT_EQ(is_exact, spec.type == ValueType::kU8);
  };
  for (const Configuration& configuration : Configurations()) {
    SCOPED_TRACE(configuration.name);
    const Table table = configuration.GenerateTable();
    expect_fits(configuration.table.features, table.columns.back());
    expect_fits(configuration.table.labels, table.labels);
    if (configuration.table.weights) expect_fits(*configuration.table.weights, table.weights);
  }
}

TEST(Configurations, ReachEveryNumberOfLimbsAndEveryStorageAndGrowTrees) {
  const Context context(1);
  std::set<double> limbs;
  std::set<BinStorage> storages;
  for (const Configuration& configuration : Configurations()) {
    const Problem problem(configuration);
    limbs.insert(StageNamed("gradients").expected(problem).Values("limbs").front());
    storages.insert(
        BinLayout(problem.cuts, MakeDataset(problem.table, context).is_sparse()).storage);
    EXPECT_GE(StageNamed("model").expected(problem).Values("tree 2 value").size(), 7)
        << configuration.name;
  }
  EXPECT_THAT(limbs, ElementsAre(1, 2, 3));
  EXPECT_EQ(storages.size(), 3);
}

TEST(Margins, LibmAllowsOneUnitInTheLastPlaceAndNotThree) {
  const Problem problem(ConfigurationNamed("f16"));
  const auto compare = [&](uint32_t error) {
    Outcome outcome;
    for (const float x : ExpLogArguments(problem)) {
      outcome.AddFloat("exp", Exp(x));
      outcome.AddFloat("log",
                       x > 2 && x < 3 ? BitCast<float>(BitCast<uint32_t>(Log(x)) + error) : Log(x));
    }
    return CompareWithLibm(problem, outcome);
  };
  EXPECT_EQ(compare(1), std::nullopt);
  EXPECT_THAT(compare(3), Optional(HasSubstr("beyond the margin around libm's")));
}

TEST(Margins, SumsOfIntegersHaveNone) {
  for (const auto& [name, is_allowed] : {std::pair{"f32", true}, {"u8", false}}) {
    const Problem problem(ConfigurationNamed(name));
    const Outcome exact = ExpectedSums(problem);
    Outcome nudged;
    for (const auto& [input, terms] : SumTerms(problem)) {
      const double sum = exact.Values(input).front();
      nudged.AddDouble(input, input == "features" ? std::nextafter(sum, 0) : sum);
    }
    EXPECT_EQ(!CompareWithPlainSums(ConfigurationNamed(name).table, problem, nudged), is_allowed);
  }
}

TEST(Margins, StocksCutsMayBeOffByOnePercentOfTheRows) {
  std::vector<float> column(1000);
  std::ranges::generate(column, [next = 0.0F]() mutable { return next++; });
  const Problem problem({{column}}, {});
  const Context context(1);
  const auto backend = cpu::MakeBackend(context);
  const Trial trial(problem, *backend, context);
  const StockCutsCheck check{4, kRankMargin};
  EXPECT_EQ(CompareWithStockCuts(check, trial, "259,491,750"), std::nullopt);
  EXPECT_THAT(CompareWithStockCuts(check, trial, "250,512,750"), Optional(HasSubstr("cut 1 ")));
  EXPECT_THAT(CompareWithStockCuts(check, trial, "250,500"), Optional(HasSubstr("3 inner cuts")));
}

}  // namespace
}  // namespace reproboost::check
