// Parameters as texts, which each layer parses for itself.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {

using ParamTexts = std::vector<std::pair<std::string, std::string>>;

// XGBoost's main name for each.
const std::map<std::string, std::string>& ParamAliases();

// An objective's parameters as XGBoost's model format keeps them: a named section of texts.
struct LossSettings {
  std::string section;  // Empty if there are none.
  std::map<std::string, std::string> values;
};

// A parameter as the caller spelt it.
struct Setting {
  std::string name;
  std::string text;

  template <typename... Parts>
  [[noreturn]] void Require(const Parts&... parts) const {
    Reject("parameter '", name, "' is '", text, "', but must be ", parts...);
  }

  float NonNegative() const;
  float Fraction() const;  // Above 0, up to 1.
  int64_t Integer(int64_t lowest, int64_t highest) const;
  std::vector<float> Floats() const;  // At least one.
  bool Flag() const;
  bool Means(std::string_view other) const;
};

// Remembers which settings were asked for, so that no other passes in silence.
class Settings {
 public:
  // Aliases are filed under XGBoost's main name. Only eval_metric may be given more than once.
  explicit Settings(const ParamTexts& texts);

  // Applies unless the parameter is given. Nobody need ask for it.
  void AddDefault(const std::string& name, const std::string& text);

  std::optional<Setting> Take(const std::string& name);
  // The default also applies to whoever takes the parameter later.
  Setting TakeOr(const std::string& name, const std::string& default_text);
  // Whether it is the second. The first is the default, and any other is an error.
  bool TakeEither(const std::string& name, const std::string& first, const std::string& second);
  std::vector<Setting> TakeAll(const std::string& name);
  std::optional<Setting> FirstUntaken() const;
  // Every name that was asked for, given or not, and the aliases.
  std::set<std::string> KnownNames() const;

 private:
  struct Entry {
    std::vector<Setting> settings;
    bool is_taken = false;
  };

  std::map<std::string, Entry> entries_;
  std::set<std::string> asked_for_;
};

// Between commas.
std::string Listed(std::span<const std::string_view> names);

}  // namespace reproboost
