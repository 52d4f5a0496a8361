#pragma once

#include <optional>
#include <string>
#include <utility>

#include "src/backend/backend.h"
#include "src/boost/params.h"
#include "src/model/manifest.h"
#include "src/runtime/context.h"
#include "src/sketch/cuts.h"

namespace reproboost {

// Keeps the manifest of a growing model. A resume that adds no round leaves it as it was.
class ManifestBuilder {
 public:
  // `earlier` is that of the model to continue. Warns if this run departs from it.
  ManifestBuilder(std::optional<Manifest> earlier, Run run, const Objective& objective,
                  const Context& context);

  void AddRound(const Params& params);
  // It holds until the next round.
  void SetStopping(StoppingRecord record) { manifest_.stopping = std::move(record); }

  const Manifest& manifest() const { return manifest_; }
  const Run& run() const { return run_; }

 private:
  Manifest manifest_;
  Run run_;
  bool is_run_listed_ = true;
  ParamMap current_;  // As the manifest has them for the next round.
};

// Of a model to continue, which may be one of stock XGBoost.
Manifest ManifestToContinue(const Model& model);

Fingerprints Fingerprint(const Dataset& dataset, FeatureOrder order, Backend& backend);

// Of a training that starts at round 0 without a custom objective. An update has no cuts.
Run RunOf(Params params, const Dataset& dataset, const Cuts* cuts, Fingerprints data);

}  // namespace reproboost
