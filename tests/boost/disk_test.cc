#include <gmock/gmock.h>

#include <filesystem>

#include "src/boost/evaluator.h"
#include "src/conformance/stages/stage.h"
#include "src/data/batch_stream.h"
#include "src/model/digest.h"
#include "tests/support/backend_test.h"

namespace reproboost {
namespace {

class OnDisk : public BackendTest {};
RB_TEST_ON_ALL_BACKENDS(OnDisk);

BatchStream StreamOf(const Table& table, Packing packing) {
  return [=, features = PackedFeatures(table, packing)](const auto& visit) {
    size_t first = 0;
    features->ForEach([&](const Batch& batch) {
      const size_t rows = ShapeOf(batch).rows;
      const auto part = [&](std::span<const float> all) {
        return ArrayView::Of(all.subspan(first, rows));
      };
      StreamedBatch streamed{batch, {.types = table.FeatureTypes()}, {}};
      streamed.rows.labels = {part(table.labels)};
      if (!table.weights.empty()) streamed.rows.weights = part(table.weights);
      first += rows;
      visit(streamed);
    });
  };
}

TEST_P(OnDisk, SmallPagesGiveTheReferenceModelAndItsMargins) {
  const std::filesystem::path folder = testing::TempDir() + "/cache";
  std::filesystem::create_directory(folder);
  const Storage storage{folder / "table", /*page_bytes=*/2000};
  const auto backend = Open(context_, /*variant=*/1);
  for (const char* name : {"f32", "sparse", "wide-weights", "many-bins", "categories"}) {
    const Problem problem(ConfigurationNamed(name));
    for (const Packing packing :
         {Packing{Container::kRowMajorFloat64, 700}, {Container::kCsr, 90}}) {
      SCOPED_TRACE(Concat(name, ", ", packing.batch_rows));
      const Dataset dataset = ReadStream(StreamOf(problem.table, packing), NAN, storage, context_);
      Trainer start(problem.params, dataset, *backend, context_);
      start.BoostRound();
      start.BoostRound();
      // A resume runs the earlier trees on the raw values, which are paged too.
      Trainer rest(problem.params, dataset, *backend, context_, GradientSource::kObjective,
                   start.model());
      rest.BoostRound();
      EXPECT_EQ(Digest(rest.model()), Digest(problem.ReferenceModel()));
      EXPECT_TRUE(std::filesystem::is_empty(folder));
    }
  }
}

}  // namespace
}  // namespace reproboost
