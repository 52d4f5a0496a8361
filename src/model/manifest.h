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
#include "src/model/column_summary.h"
#include "src/model/model.h"

namespace reproboost {

inline constexpr std::string_view kManifestAttribute = "reproboost_manifest";
// The latest. Format 2 adds summaries, updates and extra fingerprints. One with none is written
// as 1.
inline constexpr int kManifestFormat = 2;

using ParamMap = std::map<std::string, std::string>;

// Rounds that were trained on one table, with one objective and one set of cuts.
struct Run {
  // Under process_type=update, which only the first run can have.
  struct Update {
    std::string model;  // The digest of the one whose trees it took.
    ParamMap params;
  };

  size_t first_round = 0;
  bool is_ours = true;   // If not, nothing more is known.
  size_t algorithm = 0;  // Its version, which may be newer than any that this release has.
  bool has_custom_objective = false;
  ParamMap params = {};
  std::map<size_t, ParamMap> changes = {};  // Of tree parameters, from that round on.
  Fingerprints data = {};
  std::vector<uint64_t> cuts = {};
  // For a wide table, in place of those and of `data.columns`. The names are then the model's, and
  // `data` has them only if it still does.
  std::optional<ColumnSummary> summary = {};
  std::optional<Update> update = {};

  ColumnSummary Summary() const { return summary ? *summary : Summarize(data, cuts); }
  void SummarizeIfWide();
  ParamMap ParamsAt(size_t round) const;
  // Whether a round changes what earlier ones left: the weights of trees, or the biases of
  // positions.
  bool Revises() const { return params.contains("rate_drop") || IsUnbiased(params); }
};

// What early stopping watched up to the model's last round, and what it found.
struct StoppingRecord {
  size_t first_round = 0;
  size_t patience = 0;  // The longest that it waited, or would have.
  std::string metric = {};
  ParamMap metric_params = {};  // From which it can be parsed again. Empty for the caller's own.
  bool is_maximized = false;
  uint64_t evaluation = 0;  // The set's fingerprint.
  size_t best_round = 0;
  std::string best_score = {};
};

struct Manifest {
  size_t rounds = 0;
  std::vector<Run> runs;  // At least one, from round 0.
  std::optional<StoppingRecord> stopping = {};
  bool has_lost_runs = false;  // Not stored. Whether whole runs have been cut off the model.
  // Not stored. Whether later rounds, which revised these, have been cut off the model.
  bool is_revised_by_lost_rounds = false;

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
