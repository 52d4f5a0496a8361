// A best score means something only in the *setting* in which it was found: the same parameters,
// training rows, evaluation rows and metric. A model stores a hash of that beside the score.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "src/boost/evaluator.h"
#include "src/boost/trainer.h"

namespace reproboost {

// Two texts, each of which identifies the rows and the parameters before the trainer's first round.
// A resume inherits the values that a schedule has reached, so the second has instead those that
// the earlier training began with.
std::array<std::string, 2> StoppingSettings(Trainer& trainer, const Evaluator& evaluator,
                                            bool has_custom_metric);

// With the rounds in it, a state does not pass for that of a model that stock XGBoost has added to.
std::string SettingHash(std::string_view setting, std::string_view metric, bool is_maximized,
                        size_t rounds);

}  // namespace reproboost
