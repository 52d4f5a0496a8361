#pragma once

#include <optional>
#include <string>

#include "src/conformance/baselines.h"
#include "src/conformance/implementations/implementations.h"
#include "src/conformance/options.h"
#include "src/conformance/result.h"
#include "src/conformance/stages/stage.h"

namespace reproboost::check {

// One stage on one configuration: what the reference gives, and the checks of a back end against
// it.
class Case {
 public:
  // The arguments must outlive the case.
  Case(const Stage& stage, const Configuration& configuration, const Problem& problem);

  Baselines::Key GoldenKey(const std::string& scope) const;
  const std::string& digest() const { return digest_; }

  // `name` is what the opened back end calls itself.
  Verdict Check(const Implementation& implementation, const std::string& name,
                const Options& options, const Baselines& golden, const Baselines& stock) const;

 private:
  using Fault = std::optional<std::string>;

  Fault CheckGolden(const std::string& name, const Baselines& golden) const;
  Fault CheckRun(const Implementation& implementation, size_t run, const Options& options,
                 const Baselines& stock) const;
  Fault CheckOutside(const Trial& trial, const Outcome& outcome, const Options& options,
                     const Baselines& stock) const;
  Fault CheckOnWorkers(const Implementation& implementation) const;
  Fault CheckThroughCApi(const std::string& device) const;

  const Stage& stage_;
  const Configuration& configuration_;
  const Problem& problem_;
  Outcome expected_;
  std::string digest_;
};

}  // namespace reproboost::check
