#include "src/conformance/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <set>

#include "src/conformance/stages/stage.h"

namespace reproboost::check {
namespace {

template <typename Items>
std::vector<std::string> NamesOf(const Items& items) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// Reports say cuda:sm_90, so that is accepted too, and means the GPU whatever its model.
std::string WithoutGpuModel(const std::string& name) {
  return name.starts_with("cuda:sm_") ? "cuda" : name;
}

}  // namespace

bool Names(std::span<const std::string> names, const Implementation& implementation) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name == implementation.backend || name == implementation.name;
  });
}

std::variant<Options, int> ParseOptions(const std::vector<std::string>& command_line,
                                        std::span<const Implementation> implementations,
                                        std::ostream& out, std::ostream& errors) {
  Options options;
  options.program = command_line.front();
  std::set<std::string> backends;
  for (const Implementation& one : implementations) backends.insert({one.backend, one.name});

  CLI::App app("Checks that this machine and build give reproboost's reference bits.",
               "reproboost-check");
  app.footer(
      "Lists take commas or repeated options.\n"
      "Exit status: 0 all that ran passed, 1 a case failed, 2 nothing ran or bad usage.");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* help,
                            const auto& allowed) {
    return app.add_option(flag, list, help)
        ->delimiter(',')
        ->check(CLI::IsMember(allowed))
        ->transform(WithoutGpuModel);
  };
  const std::array selectors = {
      add_list("--stage", options.stages, "Only these stages", NamesOf(Stages())),
      add_list("--cfg", options.configurations, "Only these configurations",
               NamesOf(Configurations())),
      add_list("--backend", options.backends, "Only these back ends", backends),
      add_list("--skip-impl", options.skipped, "Report these as skipped", backends),
      add_list("--require", options.required, "Fail, not skip, if these cannot run", backends),
      app.add_option("--algorithm-version", options.algorithm_version, "The arithmetic to check")
          ->capture_default_str()
          ->check(CLI::Range(size_t{1}, kAlgorithms.size())),
      app.add_option("--repeat", options.repeats,
                     "Further runs of each case, each with other row orders, threads, containers, "
                     "launch geometries and floating-point settings")
          ->capture_default_str()
          ->check(CLI::Range(0, 1'000'000)),
      app.add_option("--stock", options.stock,
                     "Whose recorded cuts to compare with: VERSION:DEVICE")
          ->capture_default_str(),
      app.add_option("--baselines", options.baselines_path,
                     "Take golden digests from this file, not the built-in ones")
          ->check(CLI::ExistingFile),
      app.add_flag("--list", options.list, "List the cases and the configurations, and run none"),
      app.add_flag("--json", options.json, "Report as JSON")};
  CLI::Option* write =
      app.add_option("--write-baselines", options.write_baselines_path,
                     "Rewrite each algorithm version's golden digests in this file, from the plain "
                     "reference, and check nothing");
  for (CLI::Option* selector : selectors) write->excludes(selector);

  try {
    app.parse(std::vector<std::string>(command_line.rbegin(), command_line.rend() - 1));
  } catch (const CLI::ParseError& error) {
    return app.exit(error, out, errors) == 0 ? kExitSame : kExitCannotRun;
  }
  return options;
}

}  // namespace reproboost::check
