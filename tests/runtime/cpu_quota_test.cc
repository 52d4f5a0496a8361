#include "src/runtime/cpu_quota.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <string>

namespace reproboost {
namespace {

std::optional<size_t> QuotaWith(const std::string& groups,
                                std::map<std::string, std::string> files) {
  const std::filesystem::path root = testing::TempDir() + "/machine";
  std::filesystem::remove_all(root);
  files["../../../proc/self/cgroup"] = groups;
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = (root / "sys/fs/cgroup" / name).lexically_normal();
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  return QuotaInCores(root);
}

TEST(CpuQuota, IsTheLeastOfTheGroupAndThoseAboveIt) {
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "250000 100000"}}), 3);
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "1000 100000"}}), 1);
  EXPECT_EQ(QuotaWith("0::/pods/one:a/job", {{"pods/cpu.max", "800000 100000"},
                                             {"pods/one:a/cpu.max", "200000 50000"},
                                             {"pods/one:a/job/cpu.max", "max 100000"},
                                             {"pods/two/cpu.max", "1 1"}}),
            4);
}

TEST(CpuQuota, OfTheOlderKindIsReadToo) {
  const std::map<std::string, std::string> files = {{"cpu/cpu.cfs_quota_us", "200000"},
                                                    {"cpu/cpu.cfs_period_us", "100000"}};
  EXPECT_EQ(QuotaWith("5:memory:/a\n4:cpu,cpuacct:/docker/unseen", files), 2);
  EXPECT_EQ(QuotaWith("4:cpuset:/", files), std::nullopt);
}

TEST(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(QuotaWith("", {}), std::nullopt);
  EXPECT_EQ(QuotaWith("0::/", {{"cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(
      QuotaWith("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}),
      std::nullopt);
}

}  // namespace
}  // namespace reproboost
