#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "src/backend/backend.h"
#include "src/boost/bin_cache.h"
#include "src/boost/dropout_margins.h"
#include "src/boost/manifest_builder.h"
#include "src/boost/objective_gradients.h"
#include "src/boost/params.h"
#include "src/boost/starting_model.h"
#include "src/boost/tree_builder.h"
#include "src/boost/tree_refitter.h"
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/predict/model_margins.h"
#include "src/predict/starting_margins.h"

namespace reproboost {

// The boosting loop, one round at a time.
class Trainer {
 public:
  // Checks the labels, finds the cuts and bins the table. The references must outlive it.
  Trainer(Params params, const Dataset& dataset, Backend& backend, const Context& context,
          GradientSource source = GradientSource::kObjective,
          std::optional<Model> earlier = std::nullopt, BinCache* cache = nullptr);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  // After a failure the model holds the rounds before it, and no more can be added.
  void BoostRound();
  void BoostRound(std::span<const ArrayView> g, std::span<const ArrayView> h);
  void ChangeParams(const ParamTexts& changes);
  void SetAttribute(std::string_view name, std::string text) {
    model_.attributes[std::string(name)] = std::move(text);
  }

  void SetStopping(StoppingRecord record) { manifest_builder_.SetStopping(std::move(record)); }

  const Manifest& manifest() const { return manifest_builder_.manifest(); }
  const Params& params() const { return params_; }
  const Model& model() const { return model_; }
  const Dataset& dataset() const { return dataset_; }
  Backend& backend() const { return backend_; }
  const Context& context() const { return context_; }
  // The trees that the next round is fitted without.
  Drop NextDrop() const;
  // Of the training rows, less those trees. Rows of weight zero have arbitrary ones.
  Margins& margins(std::span<const size_t> dropped = {});

  // For a file. It takes time in proportion to the columns.
  const Model& ModelWithManifest();
  // How this training began, as a manifest would have it.
  const Run& run() const { return manifest_builder_.run(); }

 private:
  void RequireNoFailure() const;
  void Require(GradientSource source) const;
  bool GrowsVectors() const {
    return params_.has_vector_leaves && model_.outputs() > 1 && builder_;
  }
  void StartRound();
  void AddRound(const Drop& drop, std::span<const RowGradients> for_splits);
  std::vector<Tree> MakeTrees(const TreeParams& params, std::span<const RowGradients> for_splits);
  // Both take a tree's place in the round.
  std::span<const float> CarriedBy(size_t index) const;
  Tree Finish(GrownTree grown, size_t index, Lane lane) const;
  std::unique_ptr<TreeBuilder> MakeBuilder(BinCache* cache) const;
  GradientMargins& rows() { return builder_ ? builder_->workspace() : refitter_->rows(); }
  ManifestBuilder StartRecording();

  Params params_;
  const Dataset& dataset_;
  Backend& backend_;
  const Context& context_;
  GradientSource source_;
  std::optional<Manifest> earlier_manifest_;  // Before the cuts, so that a bad one fails at once.
  std::optional<Run::Update> update_;
  std::unique_ptr<LabelPasses> labels_;
  Model model_;
  StartingMargins start_;                   // Before the builder, so that a bad one fails at once.
  std::unique_ptr<TreeRefitter> refitter_;  // Either this or the builder is null.
  std::vector<float> carried_;              // Until the first round has added them.
  CategoryTranslator translator_;
  Fingerprints fingerprints_;
  std::unique_ptr<TreeBuilder> builder_;
  std::unique_ptr<ObjectiveGradients> gradients_;  // Unless the caller gives them.
  std::optional<DropoutMargins> dropout_;
  ManifestBuilder manifest_builder_;
  bool failed_ = false;
  bool warned_of_weightless_ = false;
};

}  // namespace reproboost
