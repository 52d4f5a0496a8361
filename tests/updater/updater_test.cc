// The real libxgboost, through its C API, with the updater opened as a host would open it.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <set>
#include <stdexcept>
#include <string>

#include "src/conformance/problems/configurations.h"
#include "tests/support/stock_xgboost.h"

namespace reproboost {
namespace {

class Updater : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    ASSERT_NE(dlopen("src/python/reproboost/libreproboost_updater.so", RTLD_NOW), nullptr);
    try {
      Train(ConfigurationNamed("hinge").GenerateTable(), "reg:squarederror", 1, GetParam());
    } catch (const std::runtime_error& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("no usable GPU"));
      ASSERT_NE(GetParam(), "grow_reproboost");
      GTEST_SKIP() << error.what();
    }
  }

  static stock::Booster Train(const Table& table, const char* objective, int threads,
                              const std::string& updater) {
    stock::Booster booster(stock::Matrix::Raw(table), {{"updater", updater},
                                                       {"objective", objective},
                                                       {"nthread", std::to_string(threads)},
                                                       {"base_score", "0.5"},
                                                       {"max_depth", "4"},
                                                       {"subsample", "0.8"},
                                                       {"colsample_bynode", "0.8"}});
    for (int round = 0; round < 4; ++round) booster.Update(round);
    return booster;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Updater, testing::Values("grow_reproboost", "grow_reproboost_cuda"),
                         [](const auto& info) { return info.index == 0 ? "cpu" : "cuda"; });

TEST_P(Updater, AHundredTrainingsInAnyOrderAndThreadsGiveEqualBytes) {
  for (const auto& [name, objective] :
       {std::pair{"f16", "reg:squarederror"}, {"f32", "binary:logistic"}}) {
    const Table table = ConfigurationNamed(name).GenerateTable();
    const stock::Booster first = Train(table, objective, 1, "grow_reproboost");
    ASSERT_GT(first.Trees().back().nodes.size(), 15);
    std::set<std::string> models = {first.Bytes()};
    for (int run = 1; run <= 100; ++run) {
      models.insert(Train(Shuffled(table, run), objective, 1 + run % 3, GetParam()).Bytes());
    }
    EXPECT_EQ(models.size(), 1) << objective;
  }
}

TEST_P(Updater, TheModelPredictsInAProcessWithoutIt) {
  const Table table = ConfigurationNamed("f32").GenerateTable();
  const stock::Booster booster = Train(table, "binary:logistic", 1, GetParam());
  const std::string path = testing::TempDir() + "model.ubj";
  std::ofstream(path, std::ios::binary) << booster.Bytes();

  std::string command = "tests/updater/predict " + path;
  for (const std::vector<float>& column : table.columns)
    command += Concat(" ", std::hexfloat, column[0]);
  FILE* output = popen(command.c_str(), "r");  // NOLINT(cert-env33-c, bugprone-command-processor)
  std::array<char, 256> text{};
  ASSERT_NE(std::fgets(text.data(), text.size(), output), nullptr);
  ASSERT_EQ(pclose(output), 0) << text.data();
  EXPECT_EQ(std::strtof(text.data(), nullptr), booster.Predictions().front());
}

}  // namespace
}  // namespace reproboost
