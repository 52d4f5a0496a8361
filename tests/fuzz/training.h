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

// A few rows with numbers, text categories and integer ones, and the labels 0 and 1.
const RbDataset* SmallDataset();

// The model after a round with evaluation, and another at a new eta, unless something is refused.
std::optional<std::string> Train(const RbDataset* dataset, const ParamTexts& texts,
                                 const std::string& earlier = "");

std::optional<std::string> DigestOf(const std::string& model);

// The JSON report on SmallDataset, unless something is refused.
std::optional<std::string> Verify(const std::string& model);

}  // namespace reproboost::fuzz
