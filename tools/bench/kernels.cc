// Times each step of a training on its own, on the CPU and on a GPU if there is one.
//
// Usage: tools/run bazel run //tools/bench:kernels -- [--benchmark_filter=REGEX]
#include <benchmark/benchmark.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "src/boost/open_backend.h"
#include "src/boost/recorder.h"
#include "src/numeric/grid_rule.h"
#include "tests/support/configurations.h"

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
  // Reading it makes either back end finish.
  void Build(size_t rows) const {
    workspace->BuildHistograms(std::array{HistogramBuild{{0, rows}, 0}});
    workspace->ReadHistogram(0);
  }
  size_t Split(BinIndex boundary) const {
    return workspace->Partition(std::array{NodePartition{{0, kRows}, {3, boundary, false}}})[0];
  }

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
            [&] { Fingerprint(on.dataset, FeatureOrder::kPosition, *on.backend, on.context); });
     }},
    {"gradients_and_votes", [](benchmark::State& state, Bench& on) {
       Time(state, kRows, [&] {
         on.workspace->ComputeGradients(Logistic{}, 0, 0);
         on.workspace->CountExponents(0);
       });
     }},
    {"rounding", [](benchmark::State& state, Bench& on) { Time(state, kRows, [&] { on.Restart(); }); }},
    {"histogram_of_all_rows", [](benchmark::State& state, Bench& on) {
       Time(state, kRows * kColumns, [&] { on.Build(kRows); });
     }},
    {"histogram_of_an_eighth", [](benchmark::State& state, Bench& on) {
       const size_t rows = on.Split(32);
       Time(state, rows * kColumns, [&] { on.Build(rows); });
     }},
    {"split_search", [](benchmark::State& state, Bench& on) {
       on.Build(kRows);
       Time(state, on.workspace->layout().slots,
            [&] { on.workspace->BestSplits(std::array{SplitQuery{on.total, 0}}, {}); });
     }},
    {"partition", [](benchmark::State& state, Bench& on) { Time(state, kRows, [&] { on.Split(128); }); }},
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
