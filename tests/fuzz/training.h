// The calls that the targets share.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "src/c_api/reproboost.h"
#include "src/runtime/settings.h"

namespace reproboost::fuzz {

using OwnedDataset = std::unique_ptr<RbDataset, decltype(&RbDatasetFree)>;

// Whether the call succeeded. Throws if it failed in a way that no small input should cause.
bool Succeeds(RbStatus status);
void Require(bool is_true, const std::string& what);

inline constexpr size_t kSmallRows = 24;

// A few rows with numbers, text categories and integer ones, and the labels 0 and 1.
const RbDataset* SmallDataset();

// Those rows in queries, with label bounds and feature weights.
const RbDataset* DatasetWithExtras();
// So many columns that a manifest has only a summary of them.
const RbDataset* WideDataset();

// The model after a round with early stopping, and another at a new eta, unless something is
// refused.
std::optional<std::string> Train(const RbDataset* dataset, const ParamTexts& texts,
                                 const std::string& earlier = "");

std::optional<std::string> DigestOf(const std::string& model);

// The JSON report, unless something is refused.
std::optional<std::string> Verify(const RbDataset* dataset, const std::string& model);

}  // namespace reproboost::fuzz
