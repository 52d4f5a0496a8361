#include "src/runtime/settings.h"

#include <algorithm>
#include <cmath>

#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

std::string MainName(const std::string& name) {
  const auto alias = ParamAliases().find(name);
  return alias == ParamAliases().end() ? name : alias->second;
}

std::optional<double> NumberOrFlag(std::string_view text) {
  if (text == "True" || text == "true") return 1;
  if (text == "False" || text == "false") return 0;
  return ParseNumber<double>(text);
}

}  // namespace

const std::map<std::string, std::string>& ParamAliases() {
  static const std::map<std::string, std::string> aliases = {
      {"learning_rate", "eta"}, {"min_split_loss", "gamma"}, {"reg_lambda", "lambda"},
      {"reg_alpha", "alpha"},   {"n_jobs", "nthread"},       {"random_state", "seed"}};
  return aliases;
}

float Setting::NonNegative() const {
  const std::optional<float> value = ParseNumber<float>(text);
  if (!value || !std::isfinite(*value) || *value < 0) Require("a finite float32, 0 or more");
  return *value + 0.0F;
}

float Setting::Fraction() const {
  const float value = ParseNumber<float>(text).value_or(0);
  const bool is_fraction = value > 0 && value <= 1;
  if (!is_fraction) Require("above 0 and at most 1");
  return value;
}

// Tuning libraries often hand over whole numbers as 6.0.
int64_t Setting::Integer(int64_t lowest, int64_t highest) const {
  const std::string_view digits(text.data(), text.size() - (text.ends_with(".0") ? 2 : 0));
  const std::optional<int64_t> value = ParseNumber<int64_t>(digits);
  if (!value || *value < lowest || *value > highest) {
    Require("a whole number from ", lowest, " to ", highest);
  }
  return *value;
}

std::vector<float> Setting::Floats() const {
  std::optional<std::vector<float>> values = ParseFloats(text);
  if (!values || !std::ranges::all_of(*values, [](float value) { return std::isfinite(value); })) {
    Require("a finite float32, or a list of them");
  }
  for (float& value : *values) value += 0.0F;  // -0 becomes +0.
  return *values;
}

bool Setting::Flag() const {
  if (!Means("0") && !Means("1")) Require("true or false");
  return Means("1");
}

bool Setting::Means(std::string_view other) const {
  return text == other || (NumberOrFlag(text) && NumberOrFlag(text) == NumberOrFlag(other));
}

Settings::Settings(const ParamTexts& texts) {
  for (const auto& [name, text] : texts) {
    std::vector<Setting>& given = entries_[MainName(name)].settings;
    // Old programs set both names of the thread count, which changes no model.
    if (MainName(name) == "nthread") given.clear();
    if (!given.empty() && name != "eval_metric" && !given.front().Means(text)) {
      Reject("one parameter is given twice, as ", given.front().name, "=", given.front().text,
             " and as ", name, "=", text, "; keep one");
    }
    given.push_back({name, text});
  }
}

void Settings::AddDefault(const std::string& name, const std::string& text) {
  entries_.try_emplace(MainName(name), Entry{{{name, text}}, true});
}

Setting Settings::TakeOr(const std::string& name, const std::string& default_text) {
  AddDefault(name, default_text);
  return TakeAll(name).front();
}

std::optional<Setting> Settings::Take(const std::string& name) {
  const std::vector<Setting> all = TakeAll(name);
  return all.empty() ? std::nullopt : std::optional(all.front());
}

bool Settings::TakeEither(const std::string& name, const std::string& first,
                          const std::string& second) {
  const Setting given = TakeOr(name, first);
  if (given.text != first && given.text != second) given.Require(first, " or ", second);
  return given.text == second;
}

std::vector<Setting> Settings::TakeAll(const std::string& name) {
  asked_for_.insert(name);
  const auto entry = entries_.find(name);
  if (entry == entries_.end()) return {};
  entry->second.is_taken = true;
  return entry->second.settings;
}

std::optional<Setting> Settings::FirstUntaken() const {
  for (const auto& [name, entry] : entries_) {
    if (!entry.is_taken) return entry.settings.front();
  }
  return std::nullopt;
}

std::set<std::string> Settings::KnownNames() const {
  std::set<std::string> names = asked_for_;
  for (const auto& [alias, name] : ParamAliases()) names.insert(alias);
  return names;
}

std::string Listed(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

}  // namespace reproboost
