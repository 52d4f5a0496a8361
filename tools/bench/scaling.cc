// How a training of 1M x 32 values would share out among more threads than this machine has.
//
// Usage: tools/run bazel run //tools/bench:scaling -- [THREADS [NAME=VALUE...]]
//
// The work is cut for that many threads, but one runs it all. Each task is timed, and given to the
// thread that would be free first. That leaves out what sharing memory and waking threads cost.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "src/boost/open_backend.h"
#include "src/boost/trainer.h"
#include "src/conformance/problems/configurations.h"

namespace reproboost {
namespace {

template <typename Work>
double SecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Schedule {
  size_t threads;
  size_t loops = 0;
  double in_loops = 0;  // With the time that it takes to schedule them.
  double work = 0;
  double span = 0;  // Until the last thread ends, over all loops.

  void Run(size_t tasks, const LoopBody& body) {
    if (tasks == 1) body(0, 0);
    if (tasks <= 1) return;
    ++loops;
    in_loops += SecondsOf([&] {
      std::vector<double> ends(threads);
      for (size_t task = 0; task < tasks; ++task) {
        const auto first_free = std::ranges::min_element(ends);
        const double seconds = SecondsOf([&] { body(task, first_free - ends.begin()); });
        *first_free += seconds;
        work += seconds;
      }
      span += std::ranges::max(ends);
    });
  }

  void Report(const char* name, double seconds) const {
    const double serial = seconds - in_loops;
    std::cout.precision(3);
    std::cout << name << ": " << serial + work << " s, " << 100 * serial / (serial + work)
              << "% of it outside " << loops << " parallel loops; in them threads wait "
              << 100 * (1 - work / (span * static_cast<double>(threads)))
              << "% of the time; at best " << (serial + work) / (serial + span)
              << " times as fast on " << threads << " threads\n";
  }
};

void Measure(int threads, const ParamTexts& given) {
  Configuration configuration = ConfigurationNamed("f32");
  configuration.table.rows = 1'000'000;
  configuration.table.columns = 32;
  const Table table = Generate(configuration.table, 1);
  const Context alone(1);
  const Dataset dataset = MakeDataset(table, alone, {Container::kColumns});

  Schedule schedule{static_cast<size_t>(threads)};
  const Context context(threads, {nullptr, nullptr, [&](size_t tasks, const LoopBody& body) {
                                    schedule.Run(tasks, body);
                                  }});
  const std::unique_ptr<Backend> backend = OpenBackend({}, context);
  std::optional<Trainer> trainer;
  double seconds = SecondsOf([&] {
    trainer.emplace(ParseParams(given, {{"objective", "binary:logistic"}}), dataset, *backend,
                    context);
  });
  schedule.Report("Cuts and binning", seconds);
  seconds += SecondsOf([&] {
    for (int round = 0; trainer && round < 100; ++round) trainer->BoostRound();
  });
  schedule.Report("With 100 rounds", seconds);
}

}  // namespace
}  // namespace reproboost

int main(int count, char** arguments) try {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  reproboost::ParamTexts params;
  for (size_t i = 1; i < words.size(); ++i) {
    const size_t equals = words[i].find('=');
    params.emplace_back(words[i].substr(0, equals), words[i].substr(equals + 1));
  }
  const auto threads =
      reproboost::Setting{"THREADS", words.empty() ? "64" : words[0]}.Integer(1, 4096);
  reproboost::Measure(static_cast<int>(threads), params);
} catch (const reproboost::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
