// Training as a user of the C API does it. Each function throws an Error if a call fails.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "src/boost/params.h"
#include "src/c_api/reproboost.h"
#include "src/conformance/problems/table.h"

namespace reproboost {

using DatasetHandle = std::unique_ptr<RbDataset, decltype(&RbDatasetFree)>;
using TrainerHandle = std::unique_ptr<RbTrainer, decltype(&RbTrainerFree)>;

template <typename T>
RbArray ArrayOf(const std::vector<T>& values) {
  return {values.data(), values.size(), sizeof(T), static_cast<int32_t>(ElementTypeOf<T>()),
          nullptr};
}

// The table must outlive these.
DatasetHandle DatasetOf(const Table& table);
TrainerHandle TrainerOf(const Table& table, const ParamTexts& texts);

// Adds so many rounds, saves the model and digests the saved bytes.
std::string DigestAfter(size_t rounds, const TrainerHandle& trainer);

}  // namespace reproboost
