// XGBoost's prediction cache is filled from the leaf positions, which only its C++ interface shows.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <xgboost/tree_updater.h>

#include <set>
#include <vector>

#include "src/conformance/problems/configurations.h"
#include "src/conformance/reference/reference.h"
#include "tests/support/stock_xgboost.h"

namespace reproboost {
namespace {

std::vector<int32_t> last_positions;

// Runs after ours, and notes what that reported.
class Witness final : public xgboost::TreeUpdater {
 public:
  using TreeUpdater::TreeUpdater;

  const char* Name() const override { return "witness"; }
  void Configure(const xgboost::Args& /*arguments*/) override {}
  void LoadConfig(const xgboost::Json& /*in*/) override {}
  void SaveConfig(xgboost::Json* /*out*/) const override {}
  void Update(const xgboost::tree::TrainParam* /*params*/,
              xgboost::GradientContainer* /*gradients*/, xgboost::DMatrix* /*matrix*/,
              xgboost::common::Span<xgboost::HostDeviceVector<int32_t>> positions,
              const std::vector<xgboost::RegTree*>& /*trees*/) override {
    last_positions = positions[0].ConstHostVector();
  }
};

TEST(Positions, NameEachRowsLeafSampledOrNot) {
  ASSERT_NE(dlopen("src/python/reproboost/libreproboost_updater.so", RTLD_NOW), nullptr);
  dmlc::Registry<xgboost::TreeUpdaterReg>::Get()->__REGISTER__("witness").set_body(
      [](const xgboost::Context* context, const xgboost::ObjInfo* /*task*/) {
        return new Witness(context);
      });

  const Table table = ConfigurationNamed("f16").GenerateTable();
  stock::Booster booster(stock::Matrix::Raw(table),
                         {{"updater", "grow_reproboost,witness"}, {"subsample", "0.5"}});
  booster.Update(0);
  const Tree tree = booster.Trees().front();
  std::vector<int32_t> expected(table.rows());
  for (size_t row = 0; row < table.rows(); ++row)
    expected[row] = reference::LeafOf(table, tree, row);
  EXPECT_EQ(last_positions, expected);
  EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 20);
}

}  // namespace
}  // namespace reproboost
