// How a model was trained: enough to train it again, and to tell whether data are the same.
//
// It holds nothing that the model does not depend on. Whatever goes by column is in order of rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/data/fingerprint.h"
#include "src/model/model.h"

namespace reproboost {

inline constexpr std::string_view kManifestAttribute = "reproboost_manifest";
inline constexpr int kManifestFormat = 1;

using ParamMap = std::map<std::string, std::string>;

// Rounds that were trained on one table, with one objective and one set of cuts.
struct Run {
  size_t first_round = 0;
  bool is_ours = true;   // If not, nothing more is known.
  size_t algorithm = 0;  // Its version, which may be newer than any that this release has.
  bool has_custom_objective = false;
  ParamMap params = {};
  std::map<size_t, ParamMap> changes = {};  // Of tree parameters, from that round on.
  Fingerprints data = {};
  std::vector<uint64_t> cuts = {};

  ParamMap ParamsAt(size_t round) const;
};

struct Manifest {
  size_t rounds = 0;
  std::vector<Run> runs;  // At least one, from round 0.

  // Null if stock XGBoost trained every round.
  const Run* LastOfOurs() const;
  size_t EndOf(size_t run) const {
    return run + 1 < runs.size() ? runs[run + 1].first_round : rounds;
  }
};

// As it applies to the model now: stock XGBoost keeps the attribute when it slices a model or adds
// rounds. Throws if it is damaged, or of a newer format.
std::optional<Manifest> ManifestOf(const Model& model);
// Throws if there is none.
Manifest RequiredManifest(const Model& model);

std::string JsonOf(const Manifest& manifest);

}  // namespace reproboost
