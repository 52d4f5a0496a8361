// Prints, as Markdown, where a training's time on the device goes.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "src/backend/cuda/cuda_backend.h"
#include "src/boost/trainer.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/problems/configurations.h"

namespace reproboost {
namespace {

struct Options {
  size_t rows = 10'000'000;
  size_t columns = 32;
  size_t rounds = 20;
  bool is_emulated = false;
  std::map<std::string, std::string> params;
};

void PrintTimes(const Options& options) {
  TableSpec spec = ConfigurationNamed("f32").table;
  spec.rows = options.rows;
  spec.columns = options.columns;
  const Context context;
  const Dataset dataset = MakeDataset(Generate(spec, 1), context);
  ParamTexts texts(options.params.begin(), options.params.end());
  std::string title = Concat(options.rows, " x ", options.columns, ", ", options.rounds, " rounds");
  for (const auto& [name, text] : texts) title += Concat(", ", name, "=", text);
  texts.emplace_back("objective", "binary:logistic");

  std::map<std::string, KernelTime> times;
  const auto backend = (options.is_emulated ? emulated_gpu::MakeBackend : gpu::MakeBackend)(
      context, 0, {.kernel_times = &times});
  // CUDA loads a kernel at its first launch, so the first training does not count.
  for (const size_t rounds : {size_t{1}, options.rounds}) {
    times.clear();
    Trainer trainer(ParseParams(texts), dataset, *backend, context);
    for (size_t round = 0; round < rounds; ++round) trainer.BoostRound();
  }

  std::vector<std::pair<std::string, KernelTime>> rows(times.begin(), times.end());
  std::ranges::sort(rows, {}, [](const auto& row) { return -row.second.seconds; });
  std::printf("\n## Kernels: %s\n\n| Kernel | Launches | Milliseconds |\n| --- | --- | --- |\n",
              title.c_str());
  for (const auto& [name, time] : rows) {
    std::printf("| %s | %zu | %.2f |\n", name.c_str(), time.launches, time.seconds * 1e3);
  }
}

}  // namespace
}  // namespace reproboost

int main(int count, char** arguments) try {
  reproboost::Options options;
  CLI::App app("Times each kernel of a training, with a wait after every launch.");
  app.add_option("--rows", options.rows);
  app.add_option("--columns", options.columns);
  app.add_option("--rounds", options.rounds);
  app.add_flag("--emulated", options.is_emulated);
  app.add_option("--param", options.params, "a name and its value");
  CLI11_PARSE(app, count, arguments);
  reproboost::PrintTimes(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
