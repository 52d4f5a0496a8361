#include "src/boost/stopping_setting.h"

#include <algorithm>
#include <boost/hash2/sha2.hpp>
#include <map>
#include <optional>
#include <vector>

#include "src/boost/python_text.h"
#include "src/model/manifest.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

constexpr size_t kSettingHashDigits = 32;

// By name, each value as Python would write it.
using Literals = std::map<std::string, std::string>;

template <typename Items, typename Write>
std::string CommaSeparated(const Items& items, Write write) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + write(item);
  return text;
}

template <typename Items, typename Write>
std::string ListLiteral(const Items& items, Write write) {
  return Concat("[", CommaSeparated(items, write), "]");
}

std::string EntriesOf(const Literals& literals) {
  return CommaSeparated(literals, [](const auto& entry) {
    return Concat(PythonQuoted(entry.first), ": ", entry.second);
  });
}

// In a form that holds for any order of the columns.
void NameTheConstraints(const Constraints& constraints, const std::vector<std::string>& names,
                        Literals& params) {
  if (!constraints.directions.empty()) {
    Literals signs;
    for (size_t column = 0; const float direction : constraints.directions) {
      if (direction != 0) signs[names[column]] = direction > 0 ? "1" : "-1";
      ++column;
    }
    params["monotone_constraints"] = Concat("{", EntriesOf(signs), "}");
  }
  if (!constraints.interaction_groups) return;
  params["interaction_constraints"] =
      ListLiteral(*constraints.interaction_groups, [&](const std::vector<uint32_t>& group) {
        std::vector<std::string_view> members;
        for (const uint32_t column : group) members.emplace_back(names[column]);
        std::ranges::sort(members);
        return ListLiteral(members, PythonQuoted);
      });
}

Literals ParamLiterals(const Params& params, const std::vector<std::string>& names) {
  Literals literals;
  for (const auto& [name, text] : params.ModelTexts()) literals[name] = PythonQuoted(text);
  if (!names.empty()) NameTheConstraints(params.constraints, names, literals);
  literals.erase("base_score");  // A resume keeps the model's, whether it is given or not.
  // As in the states that release 0.1.0 stored.
  if (params.algorithm.version == 1) literals.erase("algorithm_version");
  return literals;
}

// Takes back each value that is where the run's schedule left it.
Literals BeforeTheSchedule(Literals params, const Run& run) {
  const ParamMap reached = run.ParamsAt(run.changes.empty() ? 0 : run.changes.rbegin()->first);
  for (const auto& [name, first] : run.params) {
    const auto own = params.find(name);
    if (own != params.end() && reached.contains(name) &&
        own->second == PythonQuoted(reached.at(name))) {
      own->second = PythonQuoted(first);
    }
  }
  // This one is listed only if it is not the default.
  const std::string strategy = "multi_strategy";
  if (params.contains(strategy) == reached.contains(strategy)) {
    params.erase(strategy);
    if (run.params.contains(strategy)) params[strategy] = PythonQuoted(run.params.at(strategy));
  }
  return params;
}

}  // namespace

std::array<std::string, 2> StoppingSettings(Trainer& trainer, const Evaluator& evaluator,
                                            bool has_custom_metric) {
  const Params& params = trainer.params();
  std::string numbers;
  if (!has_custom_metric && !params.metrics.back().parameters.empty()) {
    numbers = ", 'metric_numbers': " + ListLiteral(params.metrics.back().parameters, PythonDecimal);
  }
  const std::string rows =
      Concat("(", trainer.run().data.Whole(), ", ", evaluator.TableFingerprint(), ")");
  const auto setting = [&](const Literals& own) {
    return Concat("{", EntriesOf(own), numbers, "} ", rows);
  };
  const Literals now = ParamLiterals(params, trainer.dataset().schema().names);
  const std::optional<Manifest> manifest = ManifestOf(trainer.ModelWithManifest());
  return {setting(now), setting(manifest ? BeforeTheSchedule(now, manifest->runs.back()) : now)};
}

std::string SettingHash(std::string_view setting, std::string_view metric, bool is_maximized,
                        size_t rounds) {
  const std::string facts =
      Concat(setting, " ", metric, is_maximized ? " True " : " False ", rounds);
  boost::hash2::sha2_256 hash;
  hash.update(facts.data(), facts.size());
  return to_string(hash.result()).substr(0, kSettingHashDigits);
}

}  // namespace reproboost
