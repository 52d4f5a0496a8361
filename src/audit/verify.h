// Trains a model again from its manifest.
//
// Each run starts from the model's own earlier rounds and must arrive at its later ones, so a model
// whose runs all do is reproduced from its first round.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "src/audit/diff.h"
#include "src/boost/trainer.h"

namespace reproboost {

enum class Verdict {
  kReproduced,
  kOtherData,   // Found without training.
  kOtherModel,  // The data are right, and the training gave another model.
  kIncomplete,  // What could be trained again is right, but some rounds could not be.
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
};

struct Verification {
  Verdict verdict;
  std::string digest;
  Findings findings = {};
  size_t rounds_reproduced = 0;
};

Verification Verify(const Model& model, const VerifyInputs& inputs, Backend& backend,
                    const Context& context);

}  // namespace reproboost
