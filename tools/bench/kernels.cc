// Times each step of a training on its own, on the CPU and on a GPU if there is one.
//
// Usage: tools/run bazel run //tools/bench:kernels -- [--benchmark_filter=REGEX]
#include <benchmark/benchmark.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "src/boost/manifest_builder.h"
#include "src/boost/open_backend.h"
#include "src/conformance/problems/configurations.h"
#include "src/rules/grid_rule.h"

namespace reproboost {
namespace {

constexpr size_t kRows = 1'000'000;
constexpr size_t kColumns = 32;

Table LargeTable() {
  TableSpec spec = ConfigurationNamed("f32").table;
  spec.rows = kRows;
  spec.columns = kColumns;
  return Generate(spec, 1);
}

// A tree's root on one thread, or on a GPU, ready for any step.
struct Bench {
  explicit Bench(DeviceChoice device) : backend(OpenBackend(device, context)) {
    std::vector<ColumnPolicy> policies(kColumns);
    for (uint32_t rank = 0; rank < kColumns; ++rank) policies[rank] = {rank, 0};
    workspace->SetColumnPolicies(policies);
    workspace->SetMargins(0, std::vector<float>(kRows));
    workspace->ComputeGradients(Logistic{}, 0, 0);
    grid = ChooseGrid(workspace->CountExponents(0)).grid;
    Restart();
  }

  void Restart() { total = workspace->StartTree(0, grid, {}); }
  // A search in no column takes no time.
  SplitQuery Unsearched(HistogramId histogram) const {
    return {total, histogram, {}, BitSet(WordsFor(kColumns))};
  }
  void BuildRoot() const { workspace->SearchRoot(Unsearched(0), {}); }

  Context context{1};
  std::unique_ptr<Backend> backend;
  Table table = LargeTable();
  Dataset dataset = MakeDataset(table, context, {Container::kColumns});
  Cuts cuts = ComputeCuts(dataset, 256, *backend);
  std::unique_ptr<Workspace> workspace = backend->Bin(dataset, cuts, 1);
  Grid grid;
  GradientSum total{};
};

template <typename Work>
void Time(benchmark::State& state, size_t items, Work work) {
  while (state.KeepRunning()) work();
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(items));
}

void TimeFromRoot(benchmark::State& state, Bench& on, const Level& level) {
  Time(state, kRows, [&] {
    state.PauseTiming();
    on.Restart();
    on.BuildRoot();
    state.ResumeTiming();
    on.workspace->SplitLevel(level, {});
  });
}

using Step = void (*)(benchmark::State&, Bench&);

// Items are values for the steps that read the table, and else rows or bins.
constexpr auto kSteps = std::to_array<std::pair<const char*, Step>>({
    {"cuts", [](benchmark::State& state, Bench& on) {
       Time(state, kRows * kColumns, [&] { ComputeCuts(on.dataset, 256, *on.backend); });
     }},
    {"binning", [](benchmark::State& state, Bench& on) {
       Time(state, kRows * kColumns, [&] { on.backend->Bin(on.dataset, on.cuts, 1); });
     }},
    {"fingerprints", [](benchmark::State& state, Bench& on) {
       Time(state, kRows * kColumns,
            [&] { Fingerprint(on.dataset, FeatureOrder::kPosition, *on.backend); });
     }},
    {"gradients_and_votes", [](benchmark::State& state, Bench& on) {
       Time(state, kRows, [&] {
         on.workspace->ComputeGradients(Logistic{}, 0, 0);
         on.workspace->CountExponents(0);
       });
     }},
    {"rounding", [](benchmark::State& state, Bench& on) { Time(state, kRows, [&] { on.Restart(); }); }},
    {"histogram_of_all_rows", [](benchmark::State& state, Bench& on) {
       Time(state, kRows * kColumns, [&] { on.BuildRoot(); });
     }},
    // The kernel's loads and stores alone: in the first-level cache, and at places known ahead.
    {"histogram_limit", [](benchmark::State& state, Bench& /*on*/) {
       using Slot = int64_t __attribute__((vector_size(sizeof(LimbSum))));
       constexpr size_t kBins = 252;
       std::array<std::array<Slot, kBins>, 8> columns{};
       Time(state, columns.size() * kBins, [&] {
         for (size_t bin = 0; bin < kBins; ++bin) {
           for (auto& column : columns) column[bin] += Slot{1, 2};
           benchmark::DoNotOptimize(columns);
         }
       });
     }},
    {"partition", [](benchmark::State& state, Bench& on) {
       const Level level{{{{0, kRows}, {3, 128, false}}}};
       TimeFromRoot(state, on, level);
     }},
    {"partition_and_histogram_of_an_eighth", [](benchmark::State& state, Bench& on) {
       const Level level{{{{0, kRows}, {3, 32, false}, {}, true}}, {on.Unsearched(0), on.Unsearched(1)}};
       TimeFromRoot(state, on, level);
     }},
    // The right child has every row, and the root's sums less none.
    {"partition_and_split_search", [](benchmark::State& state, Bench& on) {
       const Level level{{{{0, kRows}, {3, 0, false}, {}, true}}, {on.Unsearched(0), {on.total, 1}}};
       TimeFromRoot(state, on, level);
     }},
    {"exact_sum", [](benchmark::State& state, Bench& on) {
       Time(state, kRows, [&] { on.backend->Sum(ArrayView::Of(on.table.columns[0])); });
     }},
});

void Register(const std::string& name, DeviceChoice device) {
  const auto bench = std::make_shared<std::unique_ptr<Bench>>();  // Made on first use.
  for (const auto& entry : kSteps) {
    const auto run = [=](benchmark::State& state) {
      try {
        if (!*bench) *bench = std::make_unique<Bench>(device);
      } catch (const Error& error) {
        return state.SkipWithMessage(error.what());
      }
      (*bench)->Restart();
      entry.second(state, **bench);
    };
    benchmark::RegisterBenchmark(name + "/" + entry.first, run)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace reproboost

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 2;
  reproboost::Register("cpu", {});
  reproboost::Register("cuda", {0});
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
