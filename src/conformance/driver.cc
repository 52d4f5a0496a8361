#include "src/conformance/driver.h"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <optional>

#include "src/conformance/case.h"
#include "src/conformance/outside_references.h"
#include "src/conformance/report.h"
#include "src/runtime/error.h"
#include "src/runtime/float_environment.h"

namespace reproboost::check {
namespace {

// An implementation that was selected, and what trying to open it showed.
struct Entrant {
  const Implementation* implementation;
  std::string name;
  std::optional<Verdict> verdict;  // Set if all its cases have this one, without running.
};

Entrant Enter(const Implementation& implementation, const Options& options) {
  const auto skip = [&](const std::string& reason) -> Entrant {
    const Verdict verdict = Names(options.required, implementation)
                                ? Verdict{State::kFailed, "required, but " + reason}
                                : Verdict{State::kSkipped, reason};
    return {&implementation, implementation.name, verdict};
  };
  if (options.list) return {&implementation, implementation.name, Verdict{State::kUntested}};
  if (Names(options.skipped, implementation)) return skip("asked to skip");
  try {
    const Context context(1);
    return {&implementation, implementation.open(context, 0)->Implementation(), std::nullopt};
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kNoDevice) return skip(error.what());
    return {&implementation, implementation.name, Verdict{State::kFailed, error.what()}};
  }
}

std::vector<Entrant> Entrants(std::span<const Implementation> all, const Options& options) {
  std::vector<Entrant> entrants;
  for (const Implementation& implementation : all) {
    if (options.backends.empty() || Names(options.backends, implementation)) {
      entrants.push_back(Enter(implementation, options));
    }
  }
  for (const std::string& name : options.required) {
    const auto is_named = [&](const Entrant& one) {
      return Names({&name, 1}, *one.implementation);
    };
    if (std::ranges::none_of(entrants, is_named)) {
      Reject("--require names ", name, ", which --backend leaves out");
    }
  }
  return entrants;
}

bool IsSelected(const std::vector<std::string>& selection, std::string_view name) {
  return selection.empty() || std::ranges::count(selection, name) > 0;
}

std::string ShellWord(const std::string& text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:-";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

std::string CommandFor(const Options& options, const Stage& stage,
                       const Configuration& configuration, const Implementation& implementation) {
  std::string command = Concat(ShellWord(options.program), " --stage ", stage.name, " --cfg ",
                               configuration.name, " --backend ", implementation.name);
  if (Names(options.required, implementation)) command += " --require " + implementation.name;
  if (options.algorithm_version != kDefaultAlgorithm.version) {
    command += Concat(" --algorithm-version ", options.algorithm_version);
  }
  if (options.repeats != Options::kDefaultRepeats) command += Concat(" --repeat ", options.repeats);
  if (options.stock != Options::kDefaultStock) command += " --stock " + ShellWord(options.stock);
  if (!options.baselines_path.empty())
    command += " --baselines " + ShellWord(options.baselines_path);
  return command;
}

int CheckAll(const Options& options, std::span<const Implementation> all, std::ostream& out) {
  const Baselines golden =
      options.baselines_path.empty() ? BuiltInGolden() : Baselines::Read(options.baselines_path);
  const Baselines stock = BuiltInStock();
  if (!stock.Find(StockCutsKey(Configurations().front(), options.stock))) {
    Reject("no cuts are recorded from XGBoost ", options.stock, "; try ", Options::kDefaultStock);
  }
  const std::vector<Entrant> entrants = Entrants(all, options);
  Report report(options, out);

  for (const Configuration& configuration : Configurations()) {
    if (!IsSelected(options.configurations, configuration.name)) continue;
    // The reference runs once for all implementations, and only if one needs it.
    std::optional<Problem> problem;
    for (const Stage& stage : Stages()) {
      if (!IsSelected(options.stages, stage.name)) continue;
      std::optional<Case> shared;
      const auto verdict_of = [&](const Entrant& entrant) -> Verdict {
        if (entrant.verdict) return *entrant.verdict;
        if (entrant.name == kEmulatedBackend && configuration.IsTooLargeToEmulate()) {
          return {State::kUntested, "too large to emulate"};
        }
        if (!problem) problem.emplace(configuration, options.algorithm_version);
        if (!shared) shared.emplace(stage, configuration, *problem);
        return shared->Check(*entrant.implementation, entrant.name, options, golden, stock);
      };
      for (const Entrant& entrant : entrants) {
        report.Add({std::string(stage.name), std::string(configuration.name), entrant.name,
                    verdict_of(entrant),
                    CommandFor(options, stage, configuration, *entrant.implementation)});
      }
    }
  }
  return report.Finish();
}

// No back end has a say in the digests. Those of versions that this build lacks are kept.
void WriteBaselines(const std::string& path, std::ostream& out) {
  Baselines baselines = std::filesystem::exists(path) ? Baselines::Read(path) : Baselines();
  size_t added = 0;
  size_t changed = 0;
  const auto record = [&](const Configuration& configuration, size_t algorithm_version) {
    const Problem problem(configuration, algorithm_version);
    for (const Stage& stage : Stages()) {
      const Case one(stage, configuration, problem);
      const Baselines::Key key = one.GoldenKey(std::string(kCommonScope));
      const std::optional<std::string> before = baselines.Find(key);
      if (!before) {
        ++added;
      } else if (*before != one.digest()) {
        ++changed;
        out << "changed: " << key.source << ' ' << stage.name << ' ' << configuration.name << '\n';
      }
      baselines.Set(key, one.digest());
    }
  };
  for (const Algorithm& algorithm : kAlgorithms) {
    for (const Configuration& one : Configurations()) record(one, algorithm.version);
  }
  baselines.Write(path);
  out << path << ": " << added << " added, " << changed << " changed\n";
}

}  // namespace

int RunDriver(const std::vector<std::string>& command_line,
              std::span<const Implementation> implementations, std::ostream& out,
              std::ostream& errors) {
  const ScopedFloatEnvironment environment;
  const auto parsed = ParseOptions(command_line, implementations, out, errors);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& options = std::get<Options>(parsed);
  try {
    if (options.write_baselines_path.empty()) return CheckAll(options, implementations, out);
    WriteBaselines(options.write_baselines_path, out);
    return kExitSame;
  } catch (const std::exception& error) {
    errors << "reproboost-check: " << error.what() << '\n';
    return kExitCannotRun;
  }
}

}  // namespace reproboost::check
