#include "src/boost/trainer.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "src/boost/gradients.h"
#include "src/model/digest.h"
#include "src/predict/predictions.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"
#include "src/tree/leaf_values.h"

namespace reproboost {
namespace {

Model StartingModel(const Params& params, const Dataset& dataset, LabelPasses& labels,
                    GradientSource source, std::optional<Model> earlier) {
  if (!dataset.workers().is_alone()) {
    ParamTexts facts = params.ModelTexts();
    std::string metrics;
    for (const Metric& metric : params.metrics) {
      metrics +=
          Concat(metrics.empty() ? "" : " ", metric.name, "(", FloatsText(metric.parameters), ")");
    }
    facts.insert(facts.end(), {{"eval_metric", metrics},
                               {"num_target", Concat(params.targets.value_or(dataset.targets()))},
                               {"obj", source == GradientSource::kCaller ? "custom" : "none"},
                               {"xgb_model", earlier ? Digest(*earlier) : "none"}});
    std::string update;
    for (const auto& [name, text] : params.update ? params.update->Texts() : ParamTexts()) {
      update += Concat(update.empty() ? "" : " ", name, "=", text);
    }
    facts.emplace_back("process_type", update.empty() ? "default" : update);
    dataset.workers().RequireSame(facts);
  }
  return earlier ? ResumedModel(*std::move(earlier), params, dataset, labels, source)
                 : NewModel(params, dataset, labels, source);
}

std::optional<Run::Update> UpdateOf(const Params& params, const std::optional<Model>& earlier) {
  if (!params.update) return std::nullopt;
  if (!earlier) Reject("process_type=update needs a model to update; pass it as xgb_model");
  const ParamTexts texts = params.update->Texts();
  return Run::Update{Digest(*earlier), {texts.begin(), texts.end()}};
}

}  // namespace

Trainer::Trainer(Params params, const Dataset& dataset, Backend& backend, const Context& context,
                 GradientSource source, std::optional<Model> earlier, BinCache* cache)
    : params_(std::move(params)),
      dataset_(dataset),
      backend_(backend),
      context_(context),
      source_(source),
      earlier_manifest_(earlier && !params_.update ? std::optional(ManifestToContinue(*earlier))
                                                   : std::nullopt),
      update_(UpdateOf(params_, earlier)),
      labels_(backend.PassesOver(dataset)),
      model_(StartingModel(params_, dataset, *labels_, source, std::move(earlier))),
      start_(model_, params_.objective, dataset),
      refitter_(params_.update ? std::make_unique<TreeRefitter>(model_, *params_.update, dataset,
                                                                backend, context)
                               : nullptr),
      carried_(CarriedMargins(model_, params_, *labels_, source)),
      translator_(dataset.schema(), model_.schema),
      fingerprints_(Fingerprint(dataset, params_.feature_order, backend)),
      builder_(refitter_ ? nullptr : MakeBuilder(cache)),
      manifest_builder_(StartRecording()) {
  if (source == GradientSource::kObjective) {
    gradients_ = std::make_unique<ObjectiveGradients>(params_, dataset, backend, context);
  }
  if (params_.dropout) {
    dropout_.emplace(model_, params_.objective, dataset, start_, *builder_, backend, context);
  } else if (model_.trees.empty()) {
    start_.WriteTo(rows());
  } else {
    CopyMargins(ModelMargins(model_, params_.objective, dataset, backend, context).Current(),
                rows(), model_.outputs());
  }
}

void Trainer::BoostRound() {
  Require(GradientSource::kObjective);
  StartRound();
  context_.WithCrew([&] {
    const Drop drop = NextDrop();
    if (dropout_) dropout_->Show(drop.trees);
    // The first trees are fitted around the whole intercept, and added to its stored part.
    if (!carried_.empty()) start_.WriteTo(rows(), carried_);
    ByPosition<float> bias = gradients_->Compute(model_, rows());
    if (!carried_.empty()) start_.WriteTo(rows());
    AddRound(drop, {});
    model_.position_bias = std::move(bias);
  });
}

void Trainer::BoostRound(std::span<const ArrayView> g, std::span<const ArrayView> h) {
  Require(GradientSource::kCaller);
  const auto [for_splits, weightless] =
      TakeGradients(g, h, dataset_, model_.outputs(), GrowsVectors(), rows());
  if (weightless && !std::exchange(warned_of_weightless_, true)) {
    context_.Warn(Concat("the custom objective gives a gradient or hessian to row ", *weightless,
                         ", whose weight is zero; reproboost leaves such rows out, where XGBoost "
                         "would learn from them, so have the objective multiply by the weights"));
  }
  StartRound();
  context_.WithCrew([&] { AddRound(NextDrop(), for_splits); });
}

Drop Trainer::NextDrop() const {
  if (!params_.dropout || model_.rounds() == 0) return {};
  std::vector<float> weights;
  for (const Tree& tree : model_.trees) weights.push_back(tree.weight);
  // Trees that may hold a part of the intercept stay whole.
  const size_t kept = MayCarryIntercept(model_, params_) ? model_.round_starts[1] : 0;
  return params_.dropout->Draw(weights, kept, params_.tree.eta,
                               TreeSample(params_.tree, {model_.rounds(), 0}));
}

void Trainer::ChangeParams(const ParamTexts& changes) {
  const Params changed = WithChanges(params_, changes);
  ReportNotes(changed, context_);
  params_.tree = changed.tree;
  params_.has_vector_leaves = changed.has_vector_leaves;
}

const Model& Trainer::ModelWithManifest() {
  // A stock model to which nothing was added stays one.
  if (manifest_builder_.manifest().LastOfOurs() != nullptr) {
    SetAttribute(kManifestAttribute, JsonOf(manifest_builder_.manifest()));
  }
  return model_;
}

std::unique_ptr<TreeBuilder> Trainer::MakeBuilder(BinCache* cache) const {
  TreeBuilder::CutAndBin cached;
  // Workers would have to agree on whether to cut again.
  if (const auto stamp = fingerprints_.stamp;
      stamp && cache != nullptr && dataset_.workers().is_alone()) {
    cached = [&, cache, stamp = *stamp](Cuts& cuts) {
      return cache->CutAndBin(backend_, dataset_, stamp, params_.max_bin, model_.outputs(), cuts);
    };
  }
  return std::make_unique<TreeBuilder>(params_, dataset_, model_.outputs(), backend_, context_,
                                       cached);
}

ManifestBuilder Trainer::StartRecording() {
  Run run =
      RunOf(params_, dataset_, builder_ ? &builder_->cuts() : nullptr, std::move(fingerprints_));
  run.first_round = model_.rounds();
  run.update = update_;
  run.has_custom_objective = source_ == GradientSource::kCaller;
  return {earlier_manifest_, std::move(run), params_.objective, context_};
}

Margins& Trainer::margins(std::span<const size_t> dropped) {
  RequireNoFailure();
  if (dropout_) dropout_->Show(dropped);
  return rows();
}

void Trainer::RequireNoFailure() const {
  if (failed_) Reject("an earlier round failed; start a new training");
}

void Trainer::Require(GradientSource source) const {
  RequireNoFailure();
  if (source != source_) {
    Reject("the trainer was made ", source_ == GradientSource::kCaller ? "for" : "without",
           " a custom objective");
  }
}

std::vector<Tree> Trainer::MakeTrees(const TreeParams& params,
                                     std::span<const RowGradients> for_splits) {
  const size_t each = params_.parallel_trees;
  const size_t round = model_.rounds();
  std::vector<Tree> trees((GrowsVectors() ? 1 : model_.outputs()) * each);
  if (refitter_) {
    for (size_t index = 0; index < trees.size(); ++index) {
      trees[index] =
          refitter_->RefitNext(params, CarriedBy(index).empty() ? 0 : CarriedBy(index).front());
    }
  } else if (GrowsVectors()) {
    for (size_t index = 0; index < trees.size(); ++index) {
      trees[index] = Finish(builder_->GrowVector(params, {round, index}, for_splits), index,
                            builder_->main_lane());
    }
  } else {
    for (size_t member = 0; member < each; ++member) {
      builder_->ForEachOutput(params, [&](size_t output, Lane lane, const TreeParams& own) {
        const size_t index = output * each + member;
        trees[index] = Finish(builder_->Grow(output, own, {round, index}, lane), index, lane);
      });
    }
  }
  return trees;
}

// From its own output's on, or none.
std::span<const float> Trainer::CarriedBy(size_t index) const {
  if (carried_.empty() || index % params_.parallel_trees != 0) return {};
  return std::span(carried_).subspan(index / params_.parallel_trees);
}

Tree Trainer::Finish(GrownTree grown, size_t index, Lane lane) const {
  if (!CarriedBy(index).empty()) CarryInLeaves(grown.tree, CarriedBy(index));
  if (!dropout_) builder_->AddToMargins(grown, lane);
  translator_.Translate(grown.tree);
  return std::move(grown.tree);
}

void Trainer::StartRound() {
  if (refitter_) refitter_->RequireRound(model_.rounds());
  failed_ = true;
  dataset_.workers().RequireSame(params_.RoundTexts());
  // It may call the caller's iterator, whose own threads could not start beside a crew.
  if (builder_) builder_->PrepareSample(params_.tree);
  failed_ = false;
}

void Trainer::AddRound(const Drop& drop, std::span<const RowGradients> for_splits) {
  failed_ = true;
  TreeParams tree_params = params_.tree;
  tree_params.eta /= static_cast<float>(params_.parallel_trees);
  std::vector<Tree> trees = MakeTrees(tree_params, for_splits);
  for (Tree& tree : trees) tree.weight = drop.new_weight;
  dataset_.workers().Confirm();
  for (const size_t index : drop.trees) model_.trees[index].weight *= drop.factor;
  std::ranges::move(trees, std::back_inserter(model_.trees));
  model_.round_starts.push_back(model_.trees.size());
  manifest_builder_.AddRound(params_);
  carried_.clear();
  // They describe the rounds before this one, and would hide it from predictions.
  for (const std::string_view name : kEarlyStoppingAttributes) {
    model_.attributes.erase(std::string(name));
  }
  failed_ = false;
}

}  // namespace reproboost
