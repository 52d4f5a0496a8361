#pragma once

#include <map>
#include <string>

namespace reproboost {

// An objective's parameters as XGBoost's model format keeps them: a named section of texts.
struct LossSettings {
  std::string section;  // Empty if there are none.
  std::map<std::string, std::string> values;
};

}  // namespace reproboost
