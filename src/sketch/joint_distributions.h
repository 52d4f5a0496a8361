#pragma once

#include <memory>

#include "src/collective/workers.h"
#include "src/sketch/distributions.h"

namespace reproboost {

// The distributions of all workers' values together; each must ask the same questions. Only counts
// travel, and their number does not depend on the rows. The workers must outlive it.
std::unique_ptr<Distributions> OverWorkers(std::unique_ptr<LocalDistributions> own,
                                           Workers& workers);

}  // namespace reproboost
