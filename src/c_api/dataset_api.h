#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "src/boost/bin_cache.h"
#include "src/c_api/reproboost.h"
#include "src/data/dataset.h"

struct RbDataset {
  explicit RbDataset(reproboost::Dataset made)
      : dataset(std::make_shared<reproboost::Dataset>(std::move(made))) {
    for (const std::string& name : dataset->schema().names) names.push_back(name.c_str());
  }

  std::vector<const char*> names;
  // Shared with trainers and evaluators, so that handles may be freed in any order.
  std::shared_ptr<const reproboost::Dataset> dataset;
  std::shared_ptr<reproboost::BinCache> bins = std::make_shared<reproboost::BinCache>();
};
