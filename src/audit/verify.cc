#include "src/audit/verify.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "src/audit/column_check.h"
#include "src/audit/score_keeper.h"
#include "src/audit/served_differences.h"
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

void TakeSettings(Model& model, const Model& then) {
  model.objective_settings = then.objective_settings;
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
    result_ = {Verdict::kOtherData, Digest(model_)};
    const std::vector<std::optional<size_t>> chosen = ChooseDatasets(result_.findings);
    if (!result_.findings.empty()) return result_;
    ChooseEvaluation(chosen.back());
    if (!result_.findings.empty()) return result_;

    // The cheap checks come first.
    Findings wrong = CheckColumns(model_, manifest_, inputs_.datasets, context_, result_.unchecked);
    wrong.Add(CheckClasses(model_));
    wrong.Add(CheckStopping(model_, manifest_, std::nullopt, false).wrong);
    if (wrong.empty()) wrong = CheckRuns(chosen);
    if (wrong.empty()) wrong = CheckBestRound();
    if (!wrong.empty()) {
      result_.verdict = Verdict::kOtherModel;
      result_.findings = wrong;
      return result_;
    }
    if (manifest_.is_revised_by_lost_rounds && !HasOnlyWholeWeights()) {
      result_.findings.Add(
          "the trees are right, but their weights come from rounds that were cut off the model; "
          "verify the whole one");
    }
    if (std::ranges::any_of(manifest_.runs, &Run::has_custom_objective)) {
      result_.unchecked.emplace_back(
          "what the custom objective is: the model has only its results");
    }
    result_.verdict = result_.findings.empty() ? Verdict::kReproduced : Verdict::kIncomplete;
    return result_;
  }

 private:
  // Returns what is wrong. What is lacking goes into the result.
  Findings CheckRuns(std::span<const std::optional<size_t>> chosen) {
    const Sides sides{"the model", "its repeat"};
    std::optional<Model> again;
    for (size_t run = 0; run < chosen.size(); ++run) {
      again = Again(run, chosen[run], again, result_.findings);
      if (!again) continue;
      Model expected = FirstRounds(model_, manifest_.EndOf(run));
      // The last run that may revise them answers for all.
      if (MayBeRevisedFrom(run + 1)) TakeRevisable(expected, *again);
      // A later run may have changed these.
      expected.feature_order = again->feature_order;
      if (run + 1 < chosen.size() || manifest_.has_lost_runs) TakeSettings(expected, *again);
      Diff diff = CompareTrained(expected, *again, sides);
      if (diff.differs || diff.causes.contains(Cause::kCuts) ||
          !CompareObjectiveSettings(expected, *again, sides).empty()) {
        const auto& [cause, found] = *diff.causes.begin();
        return {{Concat("the first difference is in the ", NameOf(cause), ": ", found.Summary())},
                found.names};
      }
      if (chosen[run])
        result_.rounds_reproduced += manifest_.EndOf(run) - manifest_.runs[run].first_round;
    }
    return {};
  }

  // Likewise.
  Findings CheckBestRound() {
    const StoppingCheck check = CheckStopping(model_, manifest_, result_.evaluation_curve,
                                              inputs_.custom_metric != nullptr);
    if (check.unchecked) {
      result_.unchecked.push_back(*check.unchecked);
      // Whoever gives the set asks for this check.
      if (inputs_.evaluation != nullptr) result_.findings.Add(*check.unchecked, "best_iteration");
    }
    return check.wrong;
  }

  // Early stopping may have watched the training data, which then serves.
  void ChooseEvaluation(std::optional<size_t> last_dataset) {
    evaluation_ = inputs_.evaluation;
    const std::optional<StoppingRecord>& record = manifest_.stopping;
    if (!record) return;
    if (evaluation_ == nullptr) {
      const bool is_training =
          last_dataset && record->evaluation == manifest_.runs.back().data.Whole();
      if (is_training) evaluation_ = inputs_.datasets[*last_dataset];
    } else if (Fingerprint(*evaluation_, model_.feature_order, backend_).Whole() !=
               record->evaluation) {
      result_.findings.Add(
          "the evaluation set is not the one that early stopping watched, with its weights, base "
          "margins and queries",
          "eval_set");
    }
  }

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
                             const std::optional<Model>& before, Findings& needs) {
    if (const auto& update = manifest_.runs[run].update; update && !IsStartUpdated()) {
      needs.Add(Concat(RoundsOf(manifest_, run), " came from updating the model ", update->model,
                       "; pass that as xgb_model"));
      return std::nullopt;
    }
    if (const auto& update = manifest_.runs[run].update) {
      result_.unchecked.push_back(
          Concat("the model ", update->model, ", whose trees were updated"));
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
      result_.unchecked.push_back(Concat(RoundsOf(manifest_, run),
                                         ", which equal those of the model ",
                                         Digest(*inputs_.start), " but were not trained again"));
      return FirstRounds(*inputs_.start, manifest_.EndOf(run));
    }
    needs.Add(Concat(RoundsOf(manifest_, run),
                     " came from a training outside reproboost, or from a slice of DART; pass the ",
                     "model that it gave as xgb_model, to take those on trust"));
    return std::nullopt;
  }

  Model Retrain(size_t index, size_t dataset_index, const std::optional<Model>& before) {
    const Run& run = manifest_.runs[index];
    const Dataset& dataset = *inputs_.datasets[dataset_index];
    if (run.has_custom_objective && !inputs_.boost_custom) {
      Reject("the model was trained with a custom objective, which a manifest cannot hold; pass ",
             "that function to reproboost.verify as obj");
    }
    std::optional<Model> earlier = run.update ? inputs_.start : std::nullopt;
    if (index > 0) earlier = FirstRounds(model_, run.first_round);
    if (earlier && before) TakeRevisable(*earlier, *before);
    Params params = ForColumnsOf(dataset.schema(), RecordedParams(run));
    // Any other data or fixed parameters would have started early stopping afresh.
    const bool is_last = index + 1 == manifest_.runs.size();
    if (is_last) params.metrics = MetricsToWatch(manifest_, inputs_.eval_metric, params.objective);
    Trainer trainer(std::move(params), dataset, backend_, context_,
                    run.has_custom_objective ? GradientSource::kCaller : GradientSource::kObjective,
                    std::move(earlier));
    std::optional<Evaluator> evaluator;
    if (run.has_custom_objective) evaluator.emplace(trainer, dataset);
    std::optional<ScoreKeeper> scores;
    if (is_last) scores.emplace(trainer, manifest_, inputs_, evaluation_, result_);
    for (size_t round = run.first_round; round < manifest_.EndOf(index); ++round) {
      if (const auto change = run.changes.find(round); change != run.changes.end()) {
        trainer.ChangeParams({change->second.begin(), change->second.end()});
      }
      run.has_custom_objective
          ? inputs_.boost_custom(trainer, dataset_index, round, evaluator->MarginsToFit())
          : trainer.BoostRound();
      if (scores) scores->AddRound();
      if (inputs_.after_round) inputs_.after_round();
    }
    return trainer.ModelWithManifest();
  }

  const Model& model_;
  Manifest manifest_;
  const VerifyInputs& inputs_;
  Backend& backend_;
  const Context& context_;
  const Dataset* evaluation_ = nullptr;
  Verification result_ = {};
};

}  // namespace

std::string_view NameOf(Verdict verdict) {
  constexpr std::array kNames = {"reproduced", "other data", "other model", "incomplete"};
  return kNames.at(static_cast<size_t>(verdict));
}

Verification Verify(const Model& model, const VerifyInputs& inputs, Backend& backend,
                    const Context& context) {
  if (inputs.datasets.empty()) Reject("there is no data to verify the model on");
  if (inputs.evaluation == nullptr && (inputs.custom_metric || !inputs.eval_metric.empty())) {
    Reject("a metric is for repeating early stopping, which needs the evaluation set too");
  }
  return Verifier(model, inputs, backend, context).Check();
}

}  // namespace reproboost
