#include "src/boost/tree_builder.h"

#include "src/data/row_hash.h"
#include "src/data/row_keys.h"
#include "src/sketch/merged_values.h"

namespace reproboost {

TreeBuilder::TreeBuilder(const Params& params, const Dataset& dataset, size_t outputs,
                         Backend& backend, const Context& context)
    : dataset_(dataset),
      backend_(backend),
      context_(context),
      constraints_(params.constraints),
      ranks_(dataset.schema().Ranks(params.feature_order)),
      policies_(constraints_.Policies(ranks_)),
      cuts_(ComputeCuts(dataset, params.max_bin, backend)),
      workspace_(backend.Bin(dataset, cuts_, outputs)),
      grower_(*workspace_, dataset.workers(), cuts_, constraints_, policies_, params.algorithm,
              context) {
  WarnOfMergedValues(dataset, cuts_, params.max_bin, context);
}

GrownTree TreeBuilder::Grow(size_t output, const TreeParams& params, TreeKey key) {
  if (params.subsample < 1 && !has_row_keys_) {
    workspace_->SetRowKeys(
        dataset_.fields().ids != 0
            ? KeysFromIds(dataset_.ids())
            : KeysFromContent(
                  WithRowData(backend_.HashFeatures(dataset_, ranks_), dataset_, context_),
                  dataset_.workers(), context_));
    has_row_keys_ = true;
  }
  return grower_.Grow(output, params, key);
}

}  // namespace reproboost
