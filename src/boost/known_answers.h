// A few milliseconds of work with known results, which a back end must pass before its first use.
// They catch a miscompiled build or a faulty device; reproboost-check is the thorough test.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "src/backend/backend.h"
#include "src/boost/params.h"

namespace reproboost {

struct KnownModel {
  static constexpr size_t kRounds = 2;

  std::string_view name;
  ParamTexts params;
  std::vector<std::vector<float>> columns;
  std::vector<float> labels;
  std::vector<float> weights;
  std::string_view digest;  // A test holds this to the plain reference.
};

std::vector<KnownModel> KnownModels();

// Throws kDevice, naming the first wrong answer.
void RequireKnownAnswers(Backend& backend, const Context& context);

}  // namespace reproboost
