#include "src/predict/model_margins.h"

#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "src/boost/open_backend.h"
#include "src/boost/trainer.h"
#include "src/conformance/problems/table.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

TEST(ModelMargins, AreNotUsedAgainAfterABackEndStoppedPartWay) {
  bool should_stop = false;
  const Context plain(1);
  const Context stoppable(1, {[&] { return should_stop; }, {}});
  const Table table{{{1, 2}}, {0, 9}};
  const Dataset dataset = MakeDataset(table, plain);
  const auto backend = OpenBackend({}, stoppable);
  Trainer trainer(ParseParams({}), dataset, *backend, plain);
  trainer.BoostRound();
  ModelMargins margins(trainer.model(), trainer.params().objective, dataset, *backend, plain);

  should_stop = true;
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // Until the next poll is due.
  EXPECT_THAT([&] { margins.Current(); }, testing::Throws<Error>());
  should_stop = false;
  EXPECT_THAT([&] { margins.Current(); }, FailsWith("make a new evaluator"));
}

}  // namespace
}  // namespace reproboost
