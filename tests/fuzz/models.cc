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

// As stock XGBoost has them, which reproboost does not train.
json WithVectorLeavesAndDartWeights(json model) {
  json& ensemble = model["learner"]["gradient_booster"]["model"];
  for (json& tree : ensemble["trees"]) {
    tree["tree_param"]["size_leaf_vector"] = "2";
    for (size_t id = 0; id < tree["left_children"].size(); ++id) {
      if (tree["left_children"][id] != -1) continue;
      tree["right_children"][id] = tree["leaf_weights"].size() / 2;
      for (const double weight : {0.5, -0.25}) tree["leaf_weights"].push_back(weight);
    }
    ensemble["weight_drop"].push_back(0.5);
  }
  return model;
}

const json& SeedModel(Choices& choices) {
  static const std::array<json, 3> seeds = [] {
    const auto train = [](const ParamTexts& params, const std::string& earlier) {
      return Train(SmallDataset(), params, earlier).value_or("");
    };
    const std::string first =
        train({{"max_depth", "2"}, {"feature_order", "name"}, {"monotone_constraints", "(1)"}}, "");
    const json classes = json::from_ubjson(train({{"num_class", "2"}, {"max_depth", "1"}}, ""));
    return std::array{json::from_ubjson(train({{"max_bin", "4"}, {"max_depth", "1"}}, first)),
                      classes, WithVectorLeavesAndDartWeights(classes)};
  }();
  return seeds[choices.Below(seeds.size())];
}

void Predict(const std::string& model) {
  RbPredictor* predictor = nullptr;
  if (!Succeeds(RbPredictorCreate(model.data(), model.size(), &predictor))) return;
  RbDatasetView rows{};
  size_t width = 0;
  Require(RbDatasetGet(SmallDataset(), &rows) == RB_OK &&
              RbPredictorGetWidth(predictor, 0, &width) == RB_OK,
          "a predictor has a shape");
  std::vector<float> out(std::min<size_t>(width, 64) * rows.row_count);
  const RbParam one_thread{"nthread", "1"};
  const RbPredictOptions options{&one_thread, 1, 0, 0, 0};
  Succeeds(
      RbPredictorPredict(predictor, SmallDataset(), &options, nullptr, out.data(), out.size()));
  RbPredictorFree(predictor);
}

// Whatever has been read must be safe to use in every way.
void UseModel(const std::string& model, const std::string& original) {
  const char* report = nullptr;
  Succeeds(RbModelDiff(model.data(), model.size(), original.data(), original.size(), &report));
  Succeeds(RbModelDiff(original.data(), original.size(), model.data(), model.size(), &report));
  Verify(model);
  Predict(model);
  Train(SmallDataset(), {{"max_depth", "1"}}, model);
}

}  // namespace

bool TryModel(Choices& choices) {
  const json& seed = SeedModel(choices);
  const std::string original = UbjsonOf(seed);
  const std::string model = choices.OneIn(3) ? WithEditedBytes(original, choices)
                                             : UbjsonOf(WithEditedValues(seed, choices));
  if (!DigestOf(model)) return false;
  UseModel(model, original);
  return true;
}

bool TryJsonModel(Choices& choices) {
  const std::string text = WithEditedBytes(TextOf(SeedModel(choices)), choices);
  const std::vector<char> exact(text.begin(), text.end());
  return Succeeds(RbModelCheckJson(exact.data(), exact.size()));
}

bool TryManifest(Choices& choices) {
  json edited = SeedModel(choices);
  const std::string original = UbjsonOf(edited);
  auto& manifest = edited["learner"]["attributes"]["reproboost_manifest"].get_ref<std::string&>();
  manifest = choices.OneIn(4) ? WithEditedBytes(manifest, choices)
                              : TextOf(WithEditedValues(json::parse(manifest), choices));
  const std::string model = UbjsonOf(edited);
  Require(DigestOf(model) == DigestOf(original), "the digest leaves the manifest out");
  UseModel(model, original);
  const char* report = nullptr;
  return Succeeds(RbModelManifest(model.data(), model.size(), &report));
}

}  // namespace reproboost::fuzz
