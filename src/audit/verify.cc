#include "src/audit/verify.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "src/boost/evaluator.h"
#include "src/boost/inherited_params.h"
#include "src/model/digest.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

Model FirstRounds(Model model, size_t rounds) {
  model.trees.resize(model.round_starts[rounds]);
  model.round_starts.resize(rounds + 1);
  return model;
}

// What later rounds may revise, as it was at the end of `then`.
void TakeRevisable(Model& model, const Model& then) {
  for (size_t index = 0; index < std::min(model.trees.size(), then.trees.size()); ++index) {
    model.trees[index].weight = then.trees[index].weight;
  }
  model.position_bias = then.position_bias;
}

std::string RoundsOf(const Manifest& manifest, size_t run) {
  const size_t first = manifest.runs[run].first_round;
  if (first == manifest.EndOf(run)) return "the intercept";
  return Concat("rounds ", first, " to ", manifest.EndOf(run) - 1);
}

class Verifier {
 public:
  Verifier(const Model& model, const VerifyInputs& inputs, Backend& backend, const Context& context)
      : model_(model),
        manifest_(RequiredManifest(model)),
        inputs_(inputs),
        backend_(backend),
        context_(context) {}

  Verification Check() {
    Verification result{Verdict::kOtherData, Digest(model_)};
    const std::vector<std::optional<size_t>> chosen = ChooseDatasets(result.findings);
    if (!result.findings.empty()) return result;

    if (!HasRecordedNames()) {
      return {Verdict::kOtherModel, result.digest, {{"its columns have been renamed"}, {}}};
    }
    std::optional<Model> again;
    for (size_t run = 0; run < chosen.size(); ++run) {
      again = Again(run, chosen[run], again, result.findings);
      if (!again) continue;
      Model expected = FirstRounds(model_, manifest_.EndOf(run));
      // The last run that may revise them answers for all.
      if (!HasOnlyWholeWeights() && MayBeRevisedFrom(run + 1)) TakeRevisable(expected, *again);
      expected.feature_order = again->feature_order;  // A later run may have changed it.
      const Diff diff = Compare(expected, *again, {"the model", "its repeat"});
      if (diff.digests[0] != diff.digests[1] || diff.cause == Cause::kCuts) {
        const std::string lead =
            Concat("the first difference is in the ", NameOf(diff.cause), ": ");
        return {Verdict::kOtherModel,
                result.digest,
                {{lead + diff.findings.Summary()}, diff.findings.names},
                result.rounds_reproduced};
      }
      if (!chosen[run]) continue;
      result.rounds_reproduced += manifest_.EndOf(run) - manifest_.runs[run].first_round;
    }
    if (manifest_.is_revised_by_lost_rounds && !HasOnlyWholeWeights()) {
      result.findings.Add(
          "the trees are right, but their weights come from rounds that were cut off the model; "
          "verify the whole one");
    }
    result.verdict = result.findings.empty() ? Verdict::kReproduced : Verdict::kIncomplete;
    return result;
  }

 private:
  bool HasOnlyWholeWeights() const {
    return std::ranges::all_of(model_.trees, [](const Tree& tree) { return tree.weight == 1; });
  }

  // By that run or a later one. Stock XGBoost may have done anything.
  bool MayBeRevisedFrom(size_t run) const {
    const bool has_weights = !HasOnlyWholeWeights();
    return manifest_.is_revised_by_lost_rounds ||
           std::ranges::any_of(std::span(manifest_.runs).subspan(run), [&](const Run& later) {
             return later.is_ours ? later.Revises() : has_weights;
           });
  }

  // The digest leaves names out, but XGBoost finds a frame's columns by them.
  bool HasRecordedNames() const {
    const Run* last = manifest_.LastOfOurs();
    const Schema& schema = model_.schema;
    const std::optional<uint64_t> recorded = last->Summary().names;
    return !recorded || schema.names.empty() ||
           recorded ==
               HashOfNames(ByRank<std::string>(schema.names, schema.Ranks(model_.feature_order)));
  }

  // For each run. A dataset that serves none is compared with the run that it is most like.
  std::vector<std::optional<size_t>> ChooseDatasets(Findings& unfit) const {
    std::vector<std::optional<size_t>> chosen(manifest_.runs.size());
    for (size_t index = 0; index < inputs_.datasets.size(); ++index) {
      std::optional<Findings> nearest;
      std::map<FeatureOrder, Run> fingerprints;
      for (size_t run = 0; run < chosen.size(); ++run) {
        if (!manifest_.runs[run].is_ours) continue;
        const FeatureOrder order = RecordedParams(manifest_.runs[run]).feature_order;
        if (!fingerprints.contains(order)) {
          fingerprints[order].data = Fingerprint(*inputs_.datasets[index], order, backend_);
        }
        const std::string own =
            inputs_.datasets.size() == 1 ? "this data" : Concat("dataset ", index);
        Findings found =
            CompareData(manifest_.runs[run], fingerprints[order], {"the training data", own});
        if (found.empty()) chosen[run] = index;
        if (!nearest || found.sentences.size() <= nearest->sentences.size()) nearest = found;
      }
      if (nearest && unfit.empty()) unfit = *nearest;
    }
    return chosen;
  }

  // Whether the model that the caller gave is the one whose trees the first run took.
  bool IsStartUpdated() const {
    const std::optional<Run::Update>& update = manifest_.runs.front().update;
    return update && inputs_.start && Digest(*inputs_.start) == update->model;
  }

  // The model up to the end of that run, given that up to its start. If it cannot be had, says
  // what is needed.
  std::optional<Model> Again(size_t run, std::optional<size_t> dataset,
                             const std::optional<Model>& before, Findings& needs) const {
    if (const auto& update = manifest_.runs[run].update; update && !IsStartUpdated()) {
      needs.Add(Concat(RoundsOf(manifest_, run), " came from updating the model ", update->model,
                       "; pass that as xgb_model"));
      return std::nullopt;
    }
    if (dataset && run > 0 && !before && MayBeRevisedFrom(run)) {
      needs.Add(Concat(RoundsOf(manifest_, run), " can be repeated only after those before them"));
      return std::nullopt;
    }
    if (dataset) return Retrain(run, *dataset, before);
    if (manifest_.runs[run].is_ours) {
      needs.Add(Concat(RoundsOf(manifest_, run), " came from other data, of ",
                       manifest_.runs[run].data.rows, " rows; pass that too"));
      return std::nullopt;
    }
    if (inputs_.start && !IsStartUpdated() && inputs_.start->rounds() >= manifest_.EndOf(run)) {
      return FirstRounds(*inputs_.start, manifest_.EndOf(run));
    }
    needs.Add(Concat(RoundsOf(manifest_, run),
                     " came from a training outside reproboost, or from a slice of DART; pass the ",
                     "model that it gave as xgb_model, to take those on trust"));
    return std::nullopt;
  }

  Model Retrain(size_t index, size_t dataset_index, const std::optional<Model>& before) const {
    const Run& run = manifest_.runs[index];
    const Dataset& dataset = *inputs_.datasets[dataset_index];
    if (run.has_custom_objective && !inputs_.boost_custom) {
      Reject("the model was trained with a custom objective, which a manifest cannot hold; pass ",
             "that function to reproboost.verify as obj");
    }
    std::optional<Model> earlier = run.update ? inputs_.start : std::nullopt;
    if (index > 0) earlier = FirstRounds(model_, run.first_round);
    if (earlier && before) TakeRevisable(*earlier, *before);
    Trainer trainer(ForColumnsOf(dataset.schema(), RecordedParams(run)), dataset, backend_,
                    context_,
                    run.has_custom_objective ? GradientSource::kCaller : GradientSource::kObjective,
                    std::move(earlier));
    std::optional<Evaluator> evaluator;
    if (run.has_custom_objective) evaluator.emplace(trainer, dataset);
    for (size_t round = run.first_round; round < manifest_.EndOf(index); ++round) {
      if (const auto change = run.changes.find(round); change != run.changes.end()) {
        trainer.ChangeParams({change->second.begin(), change->second.end()});
      }
      run.has_custom_objective
          ? inputs_.boost_custom(trainer, dataset_index, round, evaluator->MarginsToFit())
          : trainer.BoostRound();
      if (inputs_.after_round) inputs_.after_round();
    }
    return trainer.ModelWithManifest();
  }

  const Model& model_;
  Manifest manifest_;
  const VerifyInputs& inputs_;
  Backend& backend_;
  const Context& context_;
};

}  // namespace

std::string_view NameOf(Verdict verdict) {
  constexpr std::array kNames = {"reproduced", "other data", "other model", "incomplete"};
  return kNames.at(static_cast<size_t>(verdict));
}

Verification Verify(const Model& model, const VerifyInputs& inputs, Backend& backend,
                    const Context& context) {
  if (inputs.datasets.empty()) Reject("there is no data to verify the model on");
  return Verifier(model, inputs, backend, context).Check();
}

}  // namespace reproboost
