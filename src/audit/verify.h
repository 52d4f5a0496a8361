// Trains a model again from its manifest.
//
// Each run starts from the model's own earlier rounds and must arrive at its later ones, so a model
// whose runs all do is reproduced from its first round.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/audit/diff.h"
#include "src/audit/stopping_check.h"
#include "src/boost/trainer.h"

namespace reproboost {

enum class Verdict {
  kReproduced,
  kOtherData,   // Found without training.
  kOtherModel,  // The data are right, and the training gave another model.
  kIncomplete,  // What could be trained again is right, but some of it could not be repeated.
};

std::string_view NameOf(Verdict verdict);

struct VerifyInputs {
  std::span<const Dataset* const> datasets;  // Each run takes the one with its fingerprints.
  // What the rounds that reproboost did not train should equal, or the model that was updated.
  std::optional<Model> start = std::nullopt;
  // Adds one round with a custom objective, on the dataset of that index.
  std::function<void(Trainer&, size_t dataset, size_t round, std::span<const float> margins)>
      boost_custom = nullptr;
  std::function<void()> after_round = nullptr;
  const Dataset* evaluation = nullptr;  // The set that early stopping watched.
  std::string eval_metric = {};         // What it watched, if the manifest does not say.
  // Or else the caller's, from the predictions on that set. Under a custom objective, the margins.
  std::function<double(std::span<const float>)> custom_metric = nullptr;
  bool wants_training_curve = false;
};

struct Verification {
  Verdict verdict;
  std::string digest;
  Findings findings = {};
  size_t rounds_reproduced = 0;
  std::vector<std::string> unchecked = {};  // What even "reproduced" does not vouch for.
  // Over the last run.
  std::optional<ScoreCurve> training_curve = {};
  std::optional<ScoreCurve> evaluation_curve = {};
};

Verification Verify(const Model& model, const VerifyInputs& inputs, Backend& backend,
                    const Context& context);

}  // namespace reproboost
