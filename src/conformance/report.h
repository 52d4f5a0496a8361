#pragma once

#include <cstddef>
#include <ostream>
#include <vector>

#include "src/conformance/options.h"
#include "src/conformance/result.h"

namespace reproboost::check {

// Text comes a line at a time, as the cases end. JSON comes whole, at the end.
class Report {
 public:
  Report(const Options& options, std::ostream& out);

  void Add(const Result& result);
  // Returns the exit status.
  int Finish();

 private:
  size_t Count(State state) const;

  const Options& options_;
  std::ostream& out_;
  std::vector<Result> results_;
};

}  // namespace reproboost::check
