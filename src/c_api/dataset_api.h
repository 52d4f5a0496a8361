#pragma once

#include <memory>

#include "src/c_api/reproboost.h"
#include "src/data/dataset.h"

struct RbDataset {
  // Shared with trainers and evaluators, so that handles may be freed in any order.
  std::shared_ptr<const reproboost::Dataset> dataset;
};
