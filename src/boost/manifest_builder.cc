#include "src/boost/manifest_builder.h"

#include <utility>

#include "src/model/run_differences.h"
#include "src/model/stored_params.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// Less those that may change between rounds, unless the loss uses them too.
ParamMap FixedParams(ParamMap params, const Objective& objective) {
  for (const auto& [name, text] : Params().RoundTexts()) {
    if (!objective.settings.values.contains(name)) params.erase(name);
  }
  return params;
}

ParamMap WithoutIntercept(ParamMap params) {
  params.erase("base_score");  // A resume keeps the model's, whether it is given or not.
  return params;
}

}  // namespace

ManifestBuilder::ManifestBuilder(std::optional<Manifest> earlier, Run run,
                                 const Objective& objective, const Context& context)
    : manifest_(earlier ? *std::move(earlier) : Manifest{0, {run}}),
      run_(std::move(run)),
      current_(run_.params) {
  const Run& last = manifest_.runs.back();
  if (!last.is_ours) {
    is_run_listed_ = false;
    return;
  }
  const Sides sides{"the earlier training", "this one"};
  const ParamMap given = WithoutIntercept(run_.params);
  const ParamMap first = WithoutIntercept(last.params);
  const ParamMap latest = last.ParamsAt(manifest_.rounds);
  Findings found = CompareData(last, run_, sides);
  if (last.has_custom_objective != run_.has_custom_objective) {
    found.Add("only one of the two trainings has a custom objective");
  }
  if (last.algorithm != run_.algorithm) {
    found.Add(Concat("the algorithm version was ", last.algorithm, ", and is ", run_.algorithm));
  }
  is_run_listed_ = found.empty() &&
                   FixedParams(first, objective) == FixedParams(given, objective) &&
                   last.update.has_value() == run_.update.has_value();
  if (is_run_listed_) current_ = latest;

  // A schedule may have moved them since, and the caller may pass either.
  if (given != WithoutIntercept(latest)) {
    for (std::string& sentence : CompareParams(first, given, sides).sentences) {
      found.Add(std::move(sentence));
    }
  }
  if (found.empty()) return;
  context.Warn(Concat("the model is resumed on other data or parameters, which its manifest ",
                      "records: ", found.Summary()));
}

void ManifestBuilder::AddRound(const Params& params) {
  if (!std::exchange(is_run_listed_, true)) manifest_.runs.push_back(run_);
  current_.try_emplace("multi_strategy", kScalarLeaves);
  for (const auto& [name, text] : params.RoundTexts()) {
    if (std::exchange(current_[name], text) == text) continue;
    manifest_.runs.back().changes[manifest_.rounds][name] = text;
  }
  ++manifest_.rounds;
  manifest_.stopping.reset();
}

Manifest ManifestToContinue(const Model& model) {
  const Manifest foreign{model.rounds(), {{.is_ours = false}}};
  Manifest manifest = ManifestOf(model).value_or(foreign);
  // No training of just these rounds would give them.
  if (manifest.is_revised_by_lost_rounds) manifest = foreign;
  for (Run& run : manifest.runs) run.SummarizeIfWide();
  return manifest;
}

Fingerprints Fingerprint(const Dataset& dataset, FeatureOrder order, Backend& backend) {
  return backend.Fingerprint(dataset, dataset.schema().Ranks(order));
}

Run RunOf(Params params, const Dataset& dataset, const Cuts* cuts, Fingerprints data) {
  const std::vector<uint32_t> ranks = dataset.schema().Ranks(params.feature_order);
  params.constraints = params.constraints.Moved(ranks);
  const ParamTexts texts = params.ModelTexts();
  Run run{.algorithm = params.algorithm.version,
          .params = {texts.begin(), texts.end()},
          .data = std::move(data)};
  run.params.erase("algorithm_version");  // A manifest has it beside the parameters.
  if (!params.objective.IsUnbiased()) run.data.extras.erase(kQueryOrderField);
  if (const size_t targets = params.targets.value_or(dataset.targets());
      targets != dataset.targets()) {
    run.params["num_target"] = std::to_string(targets);
  }

  const Cells cells(dataset.schema());
  run.cuts.resize(ranks.size());
  for (size_t column = 0; cuts != nullptr && column < ranks.size(); ++column) {
    // The one bin of a column without values is of no category.
    if (run.data.columns[ranks[column]] == 0) continue;
    for (const float cut : cuts->Of(column)) {
      run.cuts[ranks[column]] += CellFingerprint(cells.Of(column, 0, cut));
    }
  }
  run.SummarizeIfWide();
  return run;
}

}  // namespace reproboost
