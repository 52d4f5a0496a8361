#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace reproboost {

// The cores' worth of time that this process's control groups allow it, rounded up, if they set a
// limit. More threads than that would use it up early, and then all be stopped together.
std::optional<size_t> QuotaInCores(const std::filesystem::path& root = "/");

}  // namespace reproboost
