#include "src/boost/tree_builder.h"

#include "src/sketch/merged_values.h"

namespace reproboost {

TreeBuilder::TreeBuilder(const Params& params, const Dataset& dataset, size_t outputs,
                         Backend& backend, const Context& context)
    : ranks_(dataset.schema().Ranks(params.feature_order)),
      policies_(params.constraints.Policies(ranks_)),
      workspace_(backend.CutAndBin(dataset, params.max_bin, outputs, cuts_)),
      grower_(*workspace_, dataset.workers(), cuts_, params.constraints, policies_,
              params.algorithm, context) {
  WarnOfMergedValues(dataset, cuts_, params.max_bin, context);
}

GrownTree TreeBuilder::Grow(size_t output, const TreeParams& params, TreeKey key) {
  if (params.subsample < 1 && !has_row_keys_) {
    workspace_->MakeRowKeys(ranks_);
    has_row_keys_ = true;
  }
  return grower_.Grow(output, params, key);
}

}  // namespace reproboost
