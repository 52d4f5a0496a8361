#include "src/runtime/cpu_quota.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include "src/runtime/range.h"

namespace reproboost {
namespace {

// Version 2 has both numbers in one file. Without a limit the first is "max", or in version 1, -1.
std::optional<size_t> QuotaOfGroup(const std::filesystem::path& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return CeilDiv(quota, period);
}

}  // namespace

std::optional<size_t> QuotaInCores(const std::filesystem::path& root) {
  std::optional<size_t> least;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    // Each group above binds too. A container sees its own at the top, whatever the path says.
    std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (const std::filesystem::path& step : std::filesystem::path(path)) {
      folder /= step.relative_path();
      if (const auto quota = QuotaOfGroup(folder)) least = std::min(*quota, least.value_or(*quota));
    }
  }
  return least;
}

}  // namespace reproboost
