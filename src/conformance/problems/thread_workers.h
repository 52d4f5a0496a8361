// Workers as threads of one process.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "src/collective/workers.h"

namespace reproboost {

struct WorkerOutcome {
  std::string result;  // Or the text of its error.
  size_t bytes = 0;    // That it handed to the collective.
};

// Runs `work` on each worker, and finishes as a caller of the C API must.
std::vector<WorkerOutcome> RunWorkers(
    size_t count, const std::function<std::string(const std::shared_ptr<Workers>&)>& work);

}  // namespace reproboost
