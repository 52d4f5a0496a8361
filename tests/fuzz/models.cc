#include <algorithm>
#include <array>
#include <vector>

#include "tests/fuzz/edits.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/training.h"

namespace reproboost::fuzz {
namespace {

using nlohmann::json;

std::string UbjsonOf(const json& document) {
  std::string bytes;
  json::to_ubjson(document, bytes, /*use_size=*/true, /*use_type=*/true);
  return bytes;
}

std::string TextOf(const json& document) {
  return document.dump(-1, ' ', false, json::error_handler_t::replace);
}

struct Seed {
  const RbDataset* dataset;
  json model;
};

// Between them, they have every part of a model and of a manifest.
const Seed& AnySeed(Choices& choices) {
  static const std::vector<Seed> seeds = [] {
    std::vector<Seed> all;
    const auto add = [&](const RbDataset* dataset, ParamTexts params, const std::string& earlier) {
      params.emplace_back("max_depth", "2");
      const std::optional<std::string> model = Train(dataset, params, earlier);
      Require(model.has_value(), "a seed can be trained");
      all.push_back({dataset, json::from_ubjson(model.value_or(""))});
      return model.value_or("");
    };
    const std::string first = add(SmallDataset(), {{"feature_order", "name"}}, "");
    add(SmallDataset(), {{"max_bin", "4"}, {"monotone_constraints", "(1)"}}, first);
    add(SmallDataset(), {{"process_type", "update"}, {"updater", "refresh,prune"}}, first);
    add(SmallDataset(), {{"num_class", "2"}, {"algorithm_version", "3"}}, "");
    add(SmallDataset(),
        {{"num_class", "2"}, {"multi_strategy", "multi_output_tree"}, {"rate_drop", "1"}}, "");
    add(DatasetWithExtras(), {{"objective", "rank:ndcg"}, {"lambdarank_unbiased", "1"}}, "");
    add(DatasetWithExtras(), {{"objective", "survival:aft"}, {"cat_smooth", "1"}}, "");
    add(WideDataset(), {}, "");
    return all;
  }();
  return seeds[choices.Below(seeds.size())];
}

void Predict(const RbDataset* dataset, const std::string& model) {
  RbPredictor* predictor = nullptr;
  if (!Succeeds(RbPredictorCreate(model.data(), model.size(), &predictor))) return;
  RbDatasetView rows{};
  size_t width = 0;
  Require(
      RbDatasetGet(dataset, &rows) == RB_OK && RbPredictorGetWidth(predictor, 0, &width) == RB_OK,
      "a predictor has a shape");
  std::vector<float> out(std::min<size_t>(width, 64) * rows.row_count);
  const RbParam one_thread{"nthread", "1"};
  const RbPredictOptions options{&one_thread, 1, 0, 0, 0};
  Succeeds(RbPredictorPredict(predictor, dataset, &options, nullptr, out.data(), out.size()));
  RbPredictorFree(predictor);
}

// Whatever has been read must be safe to use in every way.
void UseModel(const std::string& model, const Seed& seed) {
  const std::string original = UbjsonOf(seed.model);
  const char* report = nullptr;
  Succeeds(RbModelDiff(model.data(), model.size(), original.data(), original.size(), &report));
  Succeeds(RbModelDiff(original.data(), original.size(), model.data(), model.size(), &report));
  Verify(seed.dataset, model);
  Predict(seed.dataset, model);
  Train(seed.dataset, {{"max_depth", "1"}}, model);
}

// Uses the seed with another text in one of its attributes.
template <typename Edit>
std::string UseWithEdited(const Seed& seed, const char* attribute, Edit edit) {
  json edited = seed.model;
  auto& text = edited["learner"]["attributes"].at(attribute).get_ref<std::string&>();
  text = edit(text);
  std::string model = UbjsonOf(edited);
  Require(DigestOf(model) == DigestOf(UbjsonOf(seed.model)), "the digest leaves the attribute out");
  UseModel(model, seed);
  return model;
}

}  // namespace

bool TryModel(Choices& choices) {
  const Seed& seed = AnySeed(choices);
  const std::string model = choices.OneIn(3) ? WithEditedBytes(UbjsonOf(seed.model), choices)
                                             : UbjsonOf(WithEditedValues(seed.model, choices));
  if (!DigestOf(model)) return false;
  UseModel(model, seed);
  return true;
}

bool TryJsonModel(Choices& choices) {
  const std::string text = WithEditedBytes(TextOf(AnySeed(choices).model), choices);
  const std::vector<char> exact(text.begin(), text.end());
  return Succeeds(RbModelCheckJson(exact.data(), exact.size()));
}

bool TryManifest(Choices& choices) {
  const std::string model =
      UseWithEdited(AnySeed(choices), "reproboost_manifest", [&](const std::string& text) {
        return choices.OneIn(4) ? WithEditedBytes(text, choices)
                                : TextOf(WithEditedValues(json::parse(text), choices));
      });
  const char* report = nullptr;
  return Succeeds(RbModelManifest(model.data(), model.size(), &report));
}

bool TryStoppingState(Choices& choices) {
  const Seed& seed = AnySeed(choices);
  const char* attribute = choices.Among({"reproboost_early_stopping", "best_iteration"});
  const std::string model = UseWithEdited(seed, attribute, [&](const std::string& text) {
    return choices.OneIn(2) ? WithEditedBytes(text, choices)
                            : text.substr(0, text.find(' ') + 1) + AwkwardText(choices);
  });
  return Train(seed.dataset, {}, model).has_value();
}

}  // namespace reproboost::fuzz
