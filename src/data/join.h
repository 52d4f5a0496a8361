#pragma once

#include <memory>

#include "src/collective/workers.h"
#include "src/data/dataset.h"

namespace reproboost {

// These rows as one share of the workers' table, with the categories of all. Every worker calls it.
// A share without rows takes the columns of the others.
Dataset Join(const Dataset& share, const std::shared_ptr<Workers>& workers);

}  // namespace reproboost
