#include "src/conformance/driver.h"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "src/conformance/baselines.h"
#include "src/conformance/stages/stage.h"
#include "src/runtime/error.h"
#include "tests/support/faulty_backend.h"

namespace reproboost::check {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

struct Output {
  int status;
  std::string out;
  std::string errors;

  Json Cases() const { return Json::parse(out).at("cases"); }
  std::vector<std::string> Each(const char* field) const {
    std::vector<std::string> values;
    for (const Json& one : Cases()) values.push_back(one.at(field));
    return values;
  }
};

Output Drive(const std::string& command, const std::vector<Implementation>& implementations) {
  std::istringstream words(command);
  std::ostringstream out;
  std::ostringstream errors;
  const int status =
      RunDriver({std::istream_iterator<std::string>(words), {}}, implementations, out, errors);
  return {status, out.str(), errors.str()};
}

Implementation Scalar() { return Implementations().front(); }

// The scalar back end, with a fault in that stage from run `first_run` on.
Implementation Faulty(std::string_view stage, uint64_t first_run = 0) {
  Implementation faulty = Scalar();
  faulty.open = [=](const Context& context, uint64_t run) {
    return WithFault(Scalar().open(context, run), run >= first_run ? stage : "");
  };
  return faulty;
}

// A GPU that throws on its use number `failing_use`, counted from 0.
Implementation Gpu(ErrorKind kind, const std::string& reason, int failing_use = 0) {
  return {"cuda", "cuda", "", [=, uses = 0](const Context& context, uint64_t run) mutable {
            if (uses++ >= failing_use) Fail(kind, reason);
            return Scalar().open(context, run);
          }};
}

TEST(Driver, FailsOnOneWrongBitInEachStageAndSaysHowToRepeatIt) {
  for (const Stage& stage : Stages()) {
    SCOPED_TRACE(stage.name);
    const std::string command =
        Concat("check --stage ", stage.name, " --cfg f32 --backend cpu:scalar");
    EXPECT_EQ(Drive(command, {Scalar()}).status, 0);
    const Output failed = Drive(command, {Faulty(stage.name)});
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.out,
                testing::ContainsRegex("FAILED .* cpu:scalar\n +as given: .+\\[[0-9]+\\] "
                                       "is .+, expected .+\n +to repeat: " +
                                       command + "\n"));
  }
}

TEST(Driver, NamesTheFirstElementThatDiffers) {
  EXPECT_THAT(Drive("check --stage bins --cfg f32", {Faulty("bins")}).out,
              HasSubstr("bins of column 1[2999] is "));
}

TEST(Driver, AFaultShowsOnlyInItsOwnStage) {
  const Output output = Drive("check --cfg u8 --json", {Faulty("histogram")});
  for (const Json& one : output.Cases()) {
    EXPECT_EQ(one.at("state"), one.at("stage") == "histogram" ? "FAILED" : "PASSED");
  }
  EXPECT_EQ(Json::parse(output.out).at("counts").at("PASSED"), Stages().size() - 1);
}

TEST(Driver, RepeatsFindAFaultThatComesLate) {
  const std::string command = "check --stage split --cfg f16 --backend cpu:scalar --repeat ";
  EXPECT_EQ(Drive(command + "5", {Faulty("split", 6)}).status, 0);
  const Output output = Drive(command + "6 --json", {Faulty("split", 6)});
  EXPECT_THAT(output.Each("reason"), ElementsAre(HasSubstr("repeat 6 (shuffled")));
  EXPECT_THAT(output.Each("command"), ElementsAre(command + "6"));
}

TEST(Driver, FailsOnAWrongOrAbsentBaseline) {
  const std::string path = testing::TempDir() + "/golden.txt";
  Baselines golden = BuiltInGolden();
  const Baselines::Key key{OwnSource(kDefaultAlgorithm.version), "cuts", "u8", "common"};
  std::string digest = golden.Find(key).value_or("");
  digest.back() ^= 1;
  golden.Set(key, digest);
  golden.Write(path);
  const std::string command = "check --stage cuts,bins --cfg u8 --json --baselines " + path;
  const Output wrong = Drive(command, {Scalar()});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.Each("reason"), ElementsAre(HasSubstr("the golden one is " + digest), ""));

  std::ofstream(path) << "# Nothing.\n";
  EXPECT_THAT(Drive(command, {Scalar()}).Each("reason"),
              testing::Each(HasSubstr("no golden digest")));
  std::ofstream(path) << "\none two\n";
  const Output malformed = Drive(command, {Scalar()});
  EXPECT_EQ(malformed.status, 2);
  EXPECT_THAT(malformed.errors, HasSubstr("golden.txt, line 2: expected"));
}

TEST(Driver, RewritingBaselinesGivesTheCommittedOnesAndKeepsOtherVersions) {
  const std::string path = testing::TempDir() + "/rewritten.txt";
  std::ofstream(path) << "algorithm-0 cuts u8 common old\n"
                      << OwnSource(1) << " cuts u8 common bad\n";
  const Output output = Drive("check --write-baselines " + path, {});
  EXPECT_THAT(output.out, HasSubstr("changed: algorithm-1 cuts u8\n"));
  Baselines expected = BuiltInGolden();
  expected.Set({"algorithm-0", "cuts", "u8", "common"}, "old");
  EXPECT_EQ(Baselines::Read(path).values(), expected.values());
}

TEST(Driver, HoldsEachAlgorithmVersionToItsOwnDigests) {
  const std::string path = testing::TempDir() + "/swapped.txt";
  Baselines golden = BuiltInGolden();
  golden.Set({OwnSource(1), "model", "no-gaps", "common"},
             golden.Find({OwnSource(2), "model", "no-gaps", "common"}).value_or(""));
  golden.Write(path);
  const std::string command = "check --stage model --cfg no-gaps --json --algorithm-version ";
  EXPECT_EQ(Drive(command + "1", {Scalar()}).status, 0);
  EXPECT_EQ(Drive(command + "2 --baselines " + path, {Scalar()}).status, 0);
  const Output swapped = Drive(command + "1 --baselines " + path, {Scalar()});
  EXPECT_EQ(swapped.status, 1);
  EXPECT_THAT(swapped.Each("command"), ElementsAre(HasSubstr("--algorithm-version 1")));
  EXPECT_EQ(Drive(command + "3", {Scalar()}).status, 0);
  EXPECT_EQ(Drive(command + "4", {Scalar()}).status, 2);
}

TEST(Driver, ASkipIsNoPass) {
  const std::vector both = {Scalar(), Gpu(ErrorKind::kNoDevice, "no device")};
  const std::string command = "check --stage cuts --cfg f32 --json ";

  const Output some = Drive(command, both);
  EXPECT_EQ(some.status, 0);
  EXPECT_THAT(some.Each("state"), ElementsAre("PASSED", "SKIPPED"));

  const Output none = Drive(command + "--skip-impl cpu", both);
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.Each("reason"), ElementsAre("asked to skip", "no device"));

  const Output required = Drive(command + "--require cuda", both);
  EXPECT_EQ(required.status, 1);
  EXPECT_THAT(required.Each("reason"), ElementsAre("", "required, but no device"));
  EXPECT_EQ(Drive(required.Each("command").back(), both).status, 1);

  EXPECT_THAT(Drive(command + "--require cuda --backend cpu", both).errors,
              HasSubstr("leaves out"));
}

TEST(Driver, TellsBrokenFromUnimplementedFromUntested) {
  const std::string command = "check --stage cuts --json --cfg ";
  EXPECT_THAT(Drive(command + "f32", {Gpu(ErrorKind::kDevice, "on fire")}).Each("state"),
              ElementsAre("FAILED"));
  const Output lacking = Drive(command + "f32", {Gpu(ErrorKind::kUnsupported, "cannot sort", 1)});
  EXPECT_THAT(lacking.Each("state"), ElementsAre("UNIMPLEMENTED"));
  EXPECT_EQ(lacking.status, 2);
#ifndef RB_WITHOUT_CUDA
  const Output large = Drive(command + "large --backend cuda-emulated", Implementations());
  EXPECT_THAT(large.Each("state"), ElementsAre("UNTESTED"));
  EXPECT_EQ(large.status, 2);
#endif
}

TEST(Driver, NamesWhatReallyRan) {
  EXPECT_THAT(Drive("check --stage cuts --cfg u8 --json --backend cuda:sm_90",
                    {Gpu(ErrorKind::kDevice, "", 100)})
                  .Each("implementation"),
              ElementsAre("cpu:scalar"));
}

TEST(Driver, EveryListedNameSelectsItsCases) {
  const Output all = Drive("check --list --json", Implementations());
  EXPECT_EQ(all.status, 0);
  ASSERT_EQ(all.Cases().size(), Stages().size() * Configurations().size() * 6);
  for (const Json& one : all.Cases()) {
    const std::string command = one.at("command");
    ASSERT_THAT(Drive(command + " --list --json", Implementations()).Cases(), ElementsAre(one));
  }
}

TEST(Driver, BadUsageNamesTheWord) {
  for (const char* usage : {"--stage cutz", "--cfg cutz", "--backend cutz", "--stock cutz",
                            "--cutz", "--repeat cutz"}) {
    const Output output = Drive(Concat("check ", usage), Implementations());
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.errors, HasSubstr("cutz"));
  }
}

TEST(Driver, ReportsItsBuildAndMargins) {
  const Output output = Drive("check --stage exp-log --cfg u8", {Scalar()});
  EXPECT_THAT(output.out, testing::ContainsRegex("compiler +(g\\+\\+|clang) [0-9]+"));
  EXPECT_THAT(output.out, testing::ContainsRegex("flags .*-ffp-contract=off"));
  EXPECT_THAT(output.out, testing::ContainsRegex("integer +relative 0 +absolute 0 "));
}

}  // namespace
}  // namespace reproboost::check
