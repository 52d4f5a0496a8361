#include "src/boost/tree_builder.h"

#include <algorithm>

#include "src/rules/projection.h"
#include "src/sketch/merged_values.h"

namespace reproboost {
namespace {

std::vector<ColumnPolicy> PoliciesOf(const Params& params, const Dataset& dataset,
                                     std::span<const uint32_t> ranks) {
  // As in XGBoost, a column of weight zero is drawn if there are too few others.
  constexpr float kLeastWeight = 1e-6F;
  std::vector<ColumnPolicy> policies = params.constraints.Policies(ranks);
  for (size_t column = 0; const float weight : dataset.feature_weights()) {
    policies[column++].weight = std::max(weight, kLeastWeight);
  }
  return policies;
}

size_t ComponentsOf(const Params& params, size_t outputs) {
  const auto components =
      static_cast<size_t>(params.projection_ratio * static_cast<float>(outputs));
  if (components == 0) {
    Reject("multi_projection_ratio is ", params.projection_ratio, ", which leaves none of the ",
           outputs, " output(s)");
  }
  return components;
}

TreeParams WithAllRows(TreeParams params) {
  params.subsample = 1;
  return params;
}

}  // namespace

TreeBuilder::TreeBuilder(const Params& params, const Dataset& dataset, size_t outputs,
                         Backend& backend, const Context& context,
                         const CutAndBin& in_place_of_backend)
    : data_(dataset),
      outputs_(outputs),
      samples_by_gradient_(params.samples_by_gradient),
      is_monotone_(params.constraints.IsMonotone()),
      components_(ComponentsOf(params, outputs)),
      query_order_(params.query_order()),
      ranks_(dataset.schema().Ranks(params.feature_order)),
      policies_(PoliciesOf(params, dataset, ranks_)),
      workspace_(in_place_of_backend ? in_place_of_backend(cuts_)
                                     : backend.CutAndBin(dataset, params.max_bin, outputs, cuts_)),
      grower_(*workspace_, dataset, cuts_, params.constraints, policies_, params.algorithm,
              context),
      editor_(backend.MakeEditor()) {
  WarnOfMergedValues(dataset, cuts_, params.max_bin, context);
  if (samples_by_gradient_ || !dataset.workers().is_alone()) return;
  const auto make_grower = [&](Workspace& fork, const Context& own) {
    return std::make_unique<Grower>(fork, dataset, cuts_, params.constraints, policies_,
                                    params.algorithm, own);
  };
  lanes_ = Lanes::Open(*workspace_, outputs, make_grower, context);
}

void TreeBuilder::ForEachOutput(TreeParams params,
                                const std::function<void(size_t, Lane, const TreeParams&)>& grow) {
  if (!lanes_) {
    for (size_t output = 0; output < outputs_; ++output) grow(output, main_lane(), params);
    return;
  }
  PrepareSample(params);
  params.histogram_bytes /= lanes_->size();
  lanes_->ForEachOutput([&](size_t output, Lane lane) { grow(output, lane, params); });
}

GrownTree TreeBuilder::Grow(size_t output, const TreeParams& params, TreeKey key, Lane lane) {
  if (!PrepareSample(params)) return lane.grower.Grow(output, params, key);
  const GradientJob job = workspace_->JobFor(output, 0);
  editor_->Save(job, 1);
  SampleByGradients(job, 1, params, key);
  GrownTree grown = grower_.Grow(output, WithAllRows(params), key);
  editor_->Restore(job);
  return grown;
}

GrownTree TreeBuilder::GrowVector(const TreeParams& params, TreeKey key,
                                  std::span<const RowGradients> for_splits) {
  const bool samples = PrepareSample(params);
  const bool is_reduced = !for_splits.empty() || components_ < outputs_;
  if (!samples && !is_reduced) return grower_.GrowVector(outputs_, params, key);

  const GradientJob job = workspace_->JobFor(0, 0);
  const TreeParams own = samples ? WithAllRows(params) : params;
  editor_->Save(job, outputs_);
  const size_t outputs = is_reduced ? Reduce(job, params, key, for_splits) : outputs_;
  const auto sample =
      samples ? std::optional(SampleByGradients(job, outputs, params, key)) : std::nullopt;
  GrownTree grown = grower_.GrowVector(outputs, own, key);
  editor_->Restore(job);
  if (!is_reduced) return grown;

  if (sample) editor_->Sample(job, outputs_, *sample, workspace_->RowKeysInPlace());
  grower_.Refit(grown, outputs_, own, key);
  if (sample) editor_->Restore(job);
  return grown;
}

void TreeBuilder::AddToMargins(GrownTree& latest, Lane lane) const {
  const Tree& tree = latest.tree;
  for (size_t k = 0; k < (tree.has_vector_leaves() ? outputs_ : 1); ++k) {
    for (size_t id = 0; BinnedNode& node : latest.binned.nodes) {
      const int32_t written = latest.written_ids[id++];
      if (!node.is_leaf()) continue;
      node.value =
          tree.has_vector_leaves() ? tree.leaf_vectors.at(written)[k] : tree.nodes[written].value;
    }
    lane.workspace.AddTree(tree.output + k, latest.binned);
  }
}

bool TreeBuilder::PrepareSample(const TreeParams& params) {
  if (params.subsample == 1) return false;
  if (!has_row_keys_) {
    workspace_->MakeRowKeys(ranks_, query_order_);
    has_row_keys_ = true;
  }
  return samples_by_gradient_;
}

GradientSample TreeBuilder::SampleByGradients(const GradientJob& job, size_t outputs,
                                              const TreeParams& params, TreeKey key) {
  const GradientSample sample(data_.workers().Sum(editor_->TallySizes(job, outputs)),
                              data_.total_weighted_rows(), params.subsample,
                              TreeSample(params, key).Rows().stream);
  editor_->Sample(job, outputs, sample, workspace_->RowKeysInPlace());
  return sample;
}

size_t TreeBuilder::Reduce(const GradientJob& job, const TreeParams& params, TreeKey key,
                           std::span<const RowGradients> for_splits) {
  if (is_monotone_)
    Reject(
        "Monotonic constraints are not supported with reduced gradients, whose splits cannot keep "
        "them");
  if (for_splits.empty()) {
    editor_->Project(job, RandomBasis(outputs_, components_, TreeSample(params, {key.round, 0})));
    return components_;
  }
  if (components_ < outputs_)
    Reject("the objective has split_grad, so multi_projection_ratio must be 1");
  for (size_t output = 0; const auto& [g, h] : for_splits) workspace_->SetGradients(output++, g, h);
  return for_splits.size();
}

}  // namespace reproboost
