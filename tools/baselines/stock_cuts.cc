#include "tools/baselines/stock_cuts.h"

#include "src/conformance/outside_references.h"
#include "src/runtime/number_text.h"
#include "tests/support/stock_xgboost.h"

namespace reproboost::check {

void RecordStockCuts(Baselines& baselines) {
  for (const Configuration& configuration : Configurations()) {
    if (!configuration.stock_cuts) continue;
    std::vector<float> cuts =
        stock::Matrix::Sketched(configuration.GenerateTable(), configuration.stock_cuts->max_bin)
            .CutsByColumn()
            .front();
    cuts.pop_back();
    baselines.Set(StockCutsKey(configuration, stock::Version() + ":cpu"), FloatsText(cuts));
  }
}

}  // namespace reproboost::check
