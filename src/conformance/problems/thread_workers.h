// Workers as threads of one process.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "src/collective/workers.h"
#include "src/conformance/problems/table.h"

namespace reproboost {

struct WorkerOutcome {
  std::string result;  // Or the text of its error.
  size_t bytes = 0;    // That it sent.
};

using WorkerTask = std::function<std::string(const std::shared_ptr<Workers>&)>;

// Runs `work` on each worker, and finishes as a caller of the C API must.
std::vector<WorkerOutcome> RunWorkers(size_t count, const WorkerTask& work);

// Worker i gets weights[i] parts of the shuffled rows, or of the queries.
std::vector<Table> Shares(const Table& table, const std::vector<size_t>& weights);

}  // namespace reproboost
