#include "src/conformance/report.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "src/conformance/embedded.h"
#include "src/conformance/problems/configurations.h"
#include "src/runtime/error.h"

namespace reproboost::check {
namespace {

using Json = nlohmann::ordered_json;

#ifdef __clang__
constexpr std::string_view kHostCompiler = "clang " __clang_version__;
#else
constexpr std::string_view kHostCompiler = "g++ " __VERSION__;
#endif

struct NamedMargin {
  std::string_view precision;
  std::string_view use;
  Margin margin;
};

constexpr auto kMargins = std::to_array<NamedMargin>({
    {"float32", "exp and log against libm", kFloat32Margin},
    {"float64", "sums of floats against plain float64 sums", kFloat64Margin},
    {"rank", "cuts of floats against stock XGBoost's", kRankMargin},
    {"integer", "sums and cuts of integers against those", kIntegerMargin},
});

std::string_view NameOf(State state) { return kStateNames.at(static_cast<size_t>(state)); }

std::string Describe(const InputSpec& input, std::string_view absent) {
  constexpr std::array kTypes = {"f32", "f16", "u8"};
  constexpr std::array kShapes = {"uniform", "log-uniform", "heavy tail", "point mass"};
  return Concat(kTypes.at(static_cast<size_t>(input.type)), " ",
                kShapes.at(static_cast<size_t>(input.distribution)), " from ", input.low, " to ",
                input.high, input.absent > 0 ? Concat(", ", input.absent * 100, "% ", absent) : "",
                ", margin ", input.margin.relative.value, " relative and ",
                input.margin.absolute.value, " absolute");
}

Json ConfigurationsAsJson() {
  Json all;
  for (const Configuration& configuration : Configurations()) {
    const TableSpec& table = configuration.table;
    Json& entry = all[configuration.name];
    entry["size"] = Concat(table.rows, " x ", table.columns);
    entry["features"] = Describe(table.features, "missing");
    entry["labels"] = Describe(table.labels, "");
    if (table.weights) entry["weights"] = Describe(*table.weights, "zero");
    std::string params;
    for (const auto& [name, text] : configuration.params) params += Concat(" ", name, "=", text);
    entry["parameters"] = params.substr(1);
  }
  return all;
}

Json BuildAsJson(const Options& options) {
  return {{"algorithm", std::to_string(options.algorithm_version)},
          {"compiler", kHostCompiler},
          {"flags", kHostFlags},
          {"cuda_compiler", kCudaCompiler},
          {"cuda_flags", kCudaFlags}};
}

void PrintFields(const Json& fields, std::ostream& out) {
  for (const auto& [name, text] : fields.items()) {
    out << "  " << std::setw(15) << name << text.get<std::string>() << '\n';
  }
}

void PrintHeading(const Options& options, std::ostream& out) {
  out << std::left << "Build\n";
  PrintFields(BuildAsJson(options), out);
  out << "Margins, only against outside references; back ends must agree exactly\n";
  for (const auto& [precision, use, margin] : kMargins) {
    out << "  " << std::setw(15) << precision << "relative " << std::setw(13)
        << margin.relative.value << "absolute " << std::setw(14) << margin.absolute.value << use
        << '\n';
  }
  if (options.list) {
    const Json configurations = ConfigurationsAsJson();
    for (const auto& [name, fields] : configurations.items()) {
      out << "Configuration " << name << '\n';
      PrintFields(fields, out);
    }
  }
  out << std::endl;  // NOLINT(performance-avoid-endl)
}

Json AsJson(const Options& options, const std::vector<Result>& results) {
  Json report{
      {"build", BuildAsJson(options)}, {"repeats", options.repeats}, {"stock", options.stock}};
  for (const auto& [precision, use, margin] : kMargins) {
    report["margins"][precision] = {
        {"relative", margin.relative.value}, {"absolute", margin.absolute.value}, {"use", use}};
  }
  report["configurations"] = ConfigurationsAsJson();
  report["cases"] = Json::array();
  for (const Result& result : results) {
    report["cases"].push_back({{"stage", result.stage},
                               {"cfg", result.configuration},
                               {"implementation", result.implementation},
                               {"state", NameOf(result.verdict.state)},
                               {"reason", result.verdict.reason},
                               {"command", result.command}});
  }
  return report;
}

std::string Conclusion(const std::vector<Result>& results, int status) {
  if (status == kExitDiffers) return "This machine and build FAILED the check.";
  if (status == kExitCannotRun) return "No case ran, so nothing is known.";
  std::set<std::string> passed;
  for (const Result& result : results) {
    if (result.verdict.state == State::kPassed) passed.insert(result.implementation);
  }
  std::string text = "These gave the reference bits in every case they ran:";
  for (const std::string& name : passed) text += " " + name;
  return text;
}

}  // namespace

Report::Report(const Options& options, std::ostream& out) : options_(options), out_(out) {
  if (!options.json) PrintHeading(options, out);
}

void Report::Add(const Result& result) {
  results_.push_back(result);
  if (options_.json) return;
  const auto& [state, reason] = result.verdict;
  out_ << std::setw(15) << NameOf(state) << std::setw(11) << result.stage << std::setw(14)
       << result.configuration << result.implementation;
  if (state == State::kFailed) {
    out_ << "\n    " << reason << "\n    to repeat: " << result.command;
  } else if (!reason.empty()) {
    out_ << "  (" << reason << ")";
  }
  out_ << std::endl;  // NOLINT(performance-avoid-endl)
}

size_t Report::Count(State state) const {
  return std::ranges::count(results_, state,
                            [](const Result& result) { return result.verdict.state; });
}

int Report::Finish() {
  int status = Count(State::kPassed) > 0 || options_.list ? kExitSame : kExitCannotRun;
  if (Count(State::kFailed) > 0) status = kExitDiffers;

  if (options_.json) {
    Json report = AsJson(options_, results_);
    for (size_t state = 0; state < kStateNames.size(); ++state) {
      report["counts"][kStateNames[state]] = Count(static_cast<State>(state));
    }
    report["exit_status"] = status;
    out_ << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else if (!options_.list) {
    out_ << '\n'
         << Conclusion(results_, status) << '\n'
         << "cases: " << Count(State::kPassed) << " passed, " << Count(State::kFailed)
         << " failed, " << Count(State::kSkipped) << " skipped, " << Count(State::kUnimplemented)
         << " unimplemented, " << Count(State::kUntested) << " untested\n";
  }
  return status;
}

}  // namespace reproboost::check
