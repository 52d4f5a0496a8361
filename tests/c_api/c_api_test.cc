#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/c_api/reproboost.h"
#include "src/conformance/implementations/c_api_client.h"
#include "src/conformance/implementations/float_modes.h"
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/stage.h"
#include "src/model/digest.h"

namespace reproboost {
namespace {

void ExpectFailure(RbStatus status, RbStatus expected, const std::string& text) {
  EXPECT_EQ(status, expected);
  EXPECT_THAT(RbLastError(), testing::HasSubstr(text));
}

TEST(CApi, CallersFloatingPointSettingsChangeNothingAndAreKept) {
  for (const char* name : {"denormal", "u8"}) {
    Configuration configuration = ConfigurationNamed(name);
    configuration.table.rows = 20'000;
    configuration.params.emplace_back("nthread", "3");
    const Problem problem(configuration);
    const std::string expected = Digest(reference::Train(problem.table, problem.params, 2));
    for (const FloatMode& mode : kFloatModes) {
      const ScopedFloatMode caller(mode, 3);
      const unsigned settings = FloatControls();
      const std::string digest = DigestAfter(2, TrainerOf(problem.table, configuration.params));
      EXPECT_EQ(FloatControls(), settings);
      EXPECT_EQ(digest, expected) << name << ", " << mode.name;
    }
  }
}

TEST(CApi, TakesTheAlgorithmVersionAndAResumeKeepsIt) {
  const Configuration& configuration = ConfigurationNamed("no-gaps");
  for (const Algorithm& algorithm : kAlgorithms) {
    const Problem problem(configuration, algorithm.version);
    const DatasetHandle dataset = DatasetOf(problem.table);
    const auto first = TrainerOf(problem.table, configuration.ParamsUnder(algorithm.version));
    DigestAfter(1, first);
    RbTrainerOptions options{};
    ASSERT_EQ(RbTrainerSaveModel(first.get(), &options.model, &options.model_size), RB_OK);
    RbTrainer* resumed = nullptr;
    ASSERT_EQ(RbTrainerCreate(dataset.get(), nullptr, 0, &options, nullptr, &resumed), RB_OK);
    EXPECT_EQ(DigestAfter(2, TrainerHandle(resumed, RbTrainerFree)),
              Digest(problem.ReferenceModel()));
  }
}

TEST(CApi, AReaderIsHeldToTheEnginesMargins) {
  const Table table{{{1, 2, 3}}, {1, 2, 6}};
  const TrainerHandle trainer = TrainerOf(table, {});
  float answer = 3;  // The mean label.
  const auto predict = [](void* user, const RbBatch* rows, float* margins, size_t count) {
    std::fill_n(margins, count, *static_cast<float*>(user));
    return rows->row_count == count && !std::isnan(margins[0]) ? 0 : 1;
  };
  const RbReader reader{"Reader 7", predict, &answer};
  EXPECT_EQ(RbTrainerCheckReader(trainer.get(), &reader), RB_OK);
  answer = 3.00001F;
  ExpectFailure(RbTrainerCheckReader(trainer.get(), &reader), RB_UNSUPPORTED,
                "Reader 7 does not predict what reproboost " RB_VERSION " trained");
  answer = kMissing;
  ExpectFailure(RbTrainerCheckReader(trainer.get(), &reader), RB_UNSUPPORTED, "could not predict");
  ExpectFailure(RbTrainerCheckReader(trainer.get(), nullptr), RB_INVALID_INPUT, "'reader' is null");
}

TEST(CApi, InterleavedTrainingsDoNotMeet) {
  const Configuration& configuration = ConfigurationNamed("f16");
  const Problem problem(configuration);
  const TrainerHandle first = TrainerOf(problem.table, configuration.params);
  const TrainerHandle second = TrainerOf(problem.table, {{"max_bin", "7"}});
  DigestAfter(1, first);
  DigestAfter(2, second);
  EXPECT_EQ(DigestAfter(2, first), Digest(reference::Train(problem.table, problem.params, 3)));
}

TEST(CApi, ZeroIsAValueUnderAnInfoThatIsZeroed) {
  const Table table{{{0, 0, 1, kMissing}}, {1, 1, 5, 9}};
  EXPECT_EQ(DigestAfter(1, TrainerOf(table, {})),
            Digest(reference::Train(table, ParseParams({}), 1)));
}

TEST(CApi, TheLibraryStatesTheVersionOfItsHeader) {
  const char* json = nullptr;
  ASSERT_EQ(RbBuildInfo(&json), RB_OK);
  EXPECT_THAT(json, testing::HasSubstr(R"("version":")" RB_VERSION R"(")"));
  ExpectFailure(RbBuildInfo(nullptr), RB_INVALID_INPUT, "'json' is null");
}

TEST(CApi, NullArgumentsAreErrors) {
  RbDataset* dataset = nullptr;
  RbTrainer* trainer = nullptr;
  double sum = 0;
  ExpectFailure(RbDatasetCreateDense(nullptr, 1, 1, nullptr, nullptr, &dataset), RB_INVALID_INPUT,
                "'columns' is null");
  ExpectFailure(RbTrainerCreate(nullptr, nullptr, 0, nullptr, nullptr, &trainer), RB_INVALID_INPUT,
                "'dataset' is null");
  ExpectFailure(RbTrainerBoostRound(nullptr), RB_INVALID_INPUT, "'trainer' is null");
  ExpectFailure(RbCutsGet(nullptr, nullptr), RB_INVALID_INPUT, "is null");
  ExpectFailure(RbExactSum(nullptr, "cpu", nullptr, &sum), RB_INVALID_INPUT, "'values' is null");
  const RbArray odd{&sum, 1, 8, 99, nullptr};
  ExpectFailure(RbExactSum(&odd, "cpu", nullptr, &sum), RB_INVALID_INPUT, "element type 99");
  EXPECT_EQ(dataset, nullptr);
  EXPECT_EQ(trainer, nullptr);
}

TEST(CApi, MalformedCsrIsAnError) {
  const auto create = [](const std::vector<int64_t>& offsets, const std::vector<int32_t>& indices) {
    const std::vector<float> values = {1, 2};
    const std::array arrays = {ArrayOf(offsets), ArrayOf(indices), ArrayOf(values)};
    RbDataset* dataset = nullptr;
    return RbDatasetCreateCsr(arrays.data(), &arrays[1], &arrays[2], 3, nullptr, nullptr, &dataset);
  };
  ExpectFailure(create({}, {0, 1}), RB_INVALID_INPUT, "one more offset than rows");
  ExpectFailure(create({0, 2}, {0}), RB_INVALID_INPUT, "1 indices but 2 values");
  ExpectFailure(create({0, 3}, {0, 1}), RB_INVALID_INPUT, "row 0: CSR offsets 0 to 3");
  ExpectFailure(create({0, 2, 1}, {0, 1}), RB_INVALID_INPUT, "row 1: CSR offsets 2 to 1");
  ExpectFailure(create({-1, 2}, {0, 1}), RB_INVALID_INPUT, "row 0: CSR offsets -1 to 2");
  ExpectFailure(create({0, 2}, {0, 3}), RB_INVALID_INPUT, "index 3 is outside the 3 columns");
  ExpectFailure(create({0, 2}, {-1, 0}), RB_INVALID_INPUT, "index -1 is outside");
  ExpectFailure(create({0, 2}, {1, 1}), RB_INVALID_INPUT, "column 1, row 0: two CSR entries");
}

TEST(CApi, EveryTruncationOfAModelIsAnError) {
  const Table table{{{1, 2}}, {0, 9}};
  const TrainerHandle trainer = TrainerOf(table, {});
  DigestAfter(1, trainer);
  const char* bytes = nullptr;
  size_t size = 0;
  ASSERT_EQ(RbTrainerSaveModel(trainer.get(), &bytes, &size), RB_OK);
  std::array<char, RB_DIGEST_SIZE> digest{};
  for (size_t kept = 0; kept < size; ++kept) {
    ExpectFailure(RbModelDigest(bytes, kept, digest.data()), RB_INVALID_MODEL, "not a valid");
  }
}

TEST(CApi, NoExceptionGetsOut) {
  const Table table{{{1, 2}}, {0, 1}};
  const DatasetHandle dataset = DatasetOf(table);
  const auto create = [&](RbParam param, int (*should_stop)(void*)) {
    const RbHooks hooks{should_stop, nullptr, nullptr};
    RbTrainer* trainer = nullptr;
    return RbTrainerCreate(dataset.get(), &param, 1, nullptr, &hooks, &trainer);
  };
  const RbParam threads{"nthread", "2"};
  ExpectFailure(create({"booster", "gblinear"}, nullptr), RB_UNSUPPORTED, "'booster'");
  ExpectFailure(create({"device", "cuda:999"}, nullptr), RB_NO_DEVICE, "no usable GPU");
  ExpectFailure(create(threads, [](void*) { return 1; }), RB_INTERRUPTED, "interrupted");
  ExpectFailure(create(threads, [](void*) -> int { throw std::bad_alloc(); }), RB_OUT_OF_MEMORY,
                "out of host memory");
  ExpectFailure(create(threads, [](void*) -> int { throw std::logic_error("odd"); }),
                RB_INTERNAL_ERROR, "odd");
  // NOLINTNEXTLINE(bugprone-std-exception-baseclass)
  ExpectFailure(create(threads, [](void*) -> int { throw 7; }), RB_INTERNAL_ERROR, "unknown");
}

TEST(CApi, AFailedRoundLeavesTheEarlierOnesAndEndsTheTraining) {
  // The first round overshoots so far that the second overflows.
  const Table table{{{1}}, {1e10F}};
  const TrainerHandle trainer = TrainerOf(table, {{"eta", "1e20"}, {"base_score", "0"}});
  const std::string one_round = DigestAfter(1, trainer);
  ExpectFailure(RbTrainerBoostRound(trainer.get()), RB_INVALID_INPUT, "overflows");
  ExpectFailure(RbTrainerBoostRound(trainer.get()), RB_INVALID_INPUT, "an earlier round failed");
  EXPECT_EQ(DigestAfter(0, trainer), one_round);
}

}  // namespace
}  // namespace reproboost
