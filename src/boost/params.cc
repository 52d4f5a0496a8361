#include "src/boost/params.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>

#include "src/boost/lacking_params.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

constexpr int64_t kMaxThreads = 1024;
constexpr int64_t kMaxInt32 = std::numeric_limits<int32_t>::max();
// Labels are float32, which counts exactly up to here.
constexpr int64_t kMaxClasses = int64_t{1} << 24;

// A parameter as the caller spelt it.
struct Setting {
  std::string name;
  std::string text;

  template <typename... Parts>
  [[noreturn]] void Require(const Parts&... parts) const {
    Reject("parameter '", name, "' is '", text, "', but must be ", parts...);
  }

  [[noreturn]] void Refuse(const std::string& instead) const {
    Fail(ErrorKind::kUnsupported, "parameter '", name, "' is '", text,
         "', which reproboost does not support; ", instead);
  }

  float NonNegative() const {
    const std::optional<float> value = ParseNumber<float>(text);
    if (!value || !std::isfinite(*value) || *value < 0) Require("a finite float32, 0 or more");
    return *value + 0.0F;
  }

  // Tuning libraries often hand over whole numbers as 6.0.
  int64_t Integer(int64_t lowest, int64_t highest) const {
    const std::string_view digits(text.data(), text.size() - (text.ends_with(".0") ? 2 : 0));
    const std::optional<int64_t> value = ParseNumber<int64_t>(digits);
    if (!value || *value < lowest || *value > highest) {
      Require("a whole number from ", lowest, " to ", highest);
    }
    return *value;
  }

  std::vector<float> Floats() const {
    std::optional<std::vector<float>> values = ParseFloats(text);
    if (!values ||
        !std::ranges::all_of(*values, [](float value) { return std::isfinite(value); })) {
      Require("a finite float32, or a list of them");
    }
    for (float& value : *values) value += 0.0F;  // -0 becomes +0.
    return *values;
  }

  bool Means(std::string_view other) const {
    const auto number = [](std::string_view spelling) {
      return spelling == "True" || spelling == "true" ? 1.0 : ParseNumber<double>(spelling);
    };
    return text == other || (number(text) && number(text) == number(other));
  }
};

// Hands out each setting once. Any that nobody asked for is then an error.
class Settings {
 public:
  explicit Settings(const ParamTexts& texts) {
    const std::map<std::string, std::string> aliases = {
        {"learning_rate", "eta"}, {"min_split_loss", "gamma"}, {"reg_lambda", "lambda"},
        {"reg_alpha", "alpha"},   {"n_jobs", "nthread"},       {"random_state", "seed"}};
    for (const auto& [name, text] : texts) {
      const auto alias = aliases.find(name);
      const auto [entry, is_new] =
          left_.try_emplace(alias == aliases.end() ? name : alias->second, Setting{name, text});
      if (!is_new && name != "eval_metric" && !entry->second.Means(text)) {
        Reject("one parameter is given twice, as ", entry->second.name, "=", entry->second.text,
               " and as ", name, "=", text, "; keep one");
      }
    }
  }

  std::optional<Setting> Take(const std::string& name) {
    auto entry = left_.extract(name);
    if (entry.empty()) return std::nullopt;
    return std::move(entry.mapped());
  }

  void RejectRest() {
    for (const auto& [name, neutral_value] : LackingParams()) {
      const std::optional<Setting> setting = Take(std::string(name));
      if (!setting || (!neutral_value.empty() && setting->Means(neutral_value))) continue;
      setting->Refuse(neutral_value.empty() ? "remove it" : Concat("use ", neutral_value));
    }
    if (!left_.empty()) {
      Reject("unknown parameter '", left_.begin()->second.name, "'; check its spelling");
    }
  }

 private:
  std::map<std::string, Setting> left_;
};

Loss ParseLoss(Settings& settings) {
  const Setting objective =
      settings.Take("objective").value_or(Setting{"objective", std::string(SquaredError::kName)});
  const std::optional<Setting> classes = settings.Take("num_class");
  if (objective.text == Softmax::kName) {
    if (!classes) Reject(Softmax::kName, " needs the parameter 'num_class'");
    return Softmax{static_cast<size_t>(classes->Integer(2, kMaxClasses))};
  }
  const std::string supported =
      Concat(SquaredError::kName, ", ", Logistic::kName, " or ", Softmax::kName);
  if (std::ranges::count(LackingObjectives(), objective.text) != 0) {
    objective.Refuse("use " + supported);
  }
  if (objective.text != SquaredError::kName && objective.text != Logistic::kName) {
    objective.Require(supported);
  }
  if (classes && classes->Integer(0, kMaxClasses) > 1) {
    classes->Require("left out unless the objective is ", Softmax::kName);
  }
  return objective.text == Logistic::kName ? Loss(Logistic{}) : Loss(SquaredError{});
}

DeviceChoice ParseDevice(const Setting& setting) {
  if (setting.text == "cpu") return {};
  const size_t colon = setting.text.find(':');
  const std::string kind = setting.text.substr(0, colon);
  const std::optional<int> ordinal =
      colon == std::string::npos ? 0 : ParseNumber<int>(setting.text.substr(colon + 1));
  if ((kind != "cuda" && kind != "gpu") || !ordinal || *ordinal < 0) {
    setting.Require("cpu, cuda or cuda:N");
  }
  return {ordinal};
}

TreeParams ParseTree(Settings& settings) {
  TreeParams tree;
  for (const auto& [name, field] : {std::pair{"eta", &tree.eta},
                                    {"gamma", &tree.gamma},
                                    {"lambda", &tree.split.lambda},
                                    {"alpha", &tree.split.alpha},
                                    {"max_delta_step", &tree.split.max_delta_step},
                                    {"min_child_weight", &tree.split.min_child_weight}}) {
    if (const auto setting = settings.Take(name)) *field = setting->NonNegative();
  }
  if (const auto depth = settings.Take("max_depth")) tree.max_depth = depth->Integer(0, kMaxInt32);
  if (const auto method = settings.Take("tree_method")) {
    if (method->text != "hist" && method->text != "auto") method->Refuse("use hist");
  }
  return tree;
}

}  // namespace

Params ParseParams(const ParamTexts& texts) {
  Settings settings(texts);
  Params params;
  params.loss = ParseLoss(settings);
  params.tree = ParseTree(settings);
  if (const auto bins = settings.Take("max_bin")) params.max_bin = bins->Integer(2, kMaxInt32);
  if (const auto score = settings.Take("base_score")) {
    params.base_score = score->Floats();
    const size_t outputs = OutputsOf(params.loss);
    if (params.base_score.size() != 1 && params.base_score.size() != outputs) {
      score->Require("one number, or one for each of the model's ", outputs, " output(s)");
    }
  }
  if (const auto device = settings.Take("device")) params.device = ParseDevice(*device);
  if (const auto threads = settings.Take("nthread")) {
    params.threads = static_cast<int>(threads->Integer(-1, kMaxThreads));
  }
  if (const auto verbosity = settings.Take("verbosity")) {
    params.warnings = verbosity->Integer(0, 3) > 0;
  }
  // As in XGBoost without sampling, every seed gives the same model.
  if (const auto seed = settings.Take("seed")) {
    seed->Integer(std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max());
  }
  settings.RejectRest();
  return params;
}

}  // namespace reproboost
