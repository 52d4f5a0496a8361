#include "src/boost/old_spellings.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string_view>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view text;
  std::string_view new_name;
  std::string_view new_text;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"objective", "reg:linear", "objective", "reg:squarederror"},
    {"tree_method", "gpu_hist", "device", "cuda"},
    {"updater", "grow_gpu_hist", "device", "cuda"},
    {"updater", "grow_quantile_histmaker", "tree_method", "hist"},
});

std::optional<Setting> Respelt(const Setting& given) {
  if (given.name == "gpu_id") {
    const int64_t ordinal = given.Integer(-1, std::numeric_limits<int>::max());
    return Setting{"device", ordinal < 0 ? "" : Concat("cuda:", ordinal)};
  }
  for (const auto& [name, text, new_name, new_text] : kSpellings) {
    if (given.name != name || given.text != text) continue;
    return Setting{std::string(new_name), std::string(new_text)};
  }
  return std::nullopt;
}

// "cuda" leaves the choice of a GPU open, and so agrees with any.
std::optional<std::string> DeviceOfBoth(std::string first, std::string second) {
  for (std::string* device : {&first, &second}) {
    if (device->starts_with("gpu")) device->replace(0, 3, "cuda");
  }
  if (second.size() < first.size()) std::swap(first, second);
  if (first == second || (first == "cuda" && second.starts_with("cuda:"))) return second;
  return std::nullopt;
}

}  // namespace

ParamTexts InTodaysSpelling(const ParamTexts& texts, std::vector<std::string>& notes) {
  ParamTexts today;
  std::vector<std::pair<Setting, std::string>> devices;
  for (const auto& [name, text] : texts) {
    const std::optional<Setting> respelt = Respelt({name, text});
    if (!respelt) {
      today.emplace_back(name, text);
    } else if (respelt->text.empty()) {
      notes.push_back(Concat(name, "=", text, " is an old way of choosing no GPU; remove it"));
    } else {
      notes.push_back(Concat(name, "=", text, " is an old spelling, and is taken as ",
                             respelt->name, "=", respelt->text));
      if (respelt->name == "device") {
        devices.emplace_back(Setting{name, text}, respelt->text);
      } else {
        today.emplace_back(respelt->name, respelt->text);
      }
    }
  }
  for (const auto& [given, device] : devices) {
    const auto chosen = std::ranges::find(today, "device", &ParamTexts::value_type::first);
    if (chosen == today.end()) {
      today.emplace_back("device", device);
    } else if (const auto both = DeviceOfBoth(chosen->second, device)) {
      chosen->second = *both;
    } else {
      Reject(given.name, "=", given.text, " asks for the device ", device,
             ", but another parameter", " asks for ", chosen->second, "; keep only device");
    }
  }
  return today;
}

}  // namespace reproboost
