#include "src/model/manifest.h"

#include <algorithm>
#include <charconv>

#include "src/model/document.h"
#include "src/model/stored_params.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

std::string HexOf(uint64_t fingerprint) {
  std::string text(16, '0');
  for (char& digit : text) {
    digit = "0123456789abcdef"[fingerprint >> 60];
    fingerprint <<= 4;
  }
  return text;
}

Json HexOf(std::span<const uint64_t> fingerprints) {
  Json texts = Json::array();
  for (const uint64_t fingerprint : fingerprints) texts.push_back(HexOf(fingerprint));
  return texts;
}

Json HexOrNull(std::optional<uint64_t> fingerprint) {
  return fingerprint ? Json(HexOf(*fingerprint)) : Json();
}

uint64_t ReadFingerprint(const Json& json) {
  const auto text = json.get<std::string>();
  uint64_t fingerprint = 0;
  std::from_chars(text.data(), text.data() + text.size(), fingerprint, 16);
  if (HexOf(fingerprint) != text) throw Malformed("a fingerprint is not 16 hex digits");
  return fingerprint;
}

std::optional<uint64_t> ReadFingerprintOrNull(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(ReadFingerprint(json));
}

std::vector<uint64_t> ReadFingerprints(const Json& json) {
  std::vector<uint64_t> fingerprints;
  for (const Json& text : json.get_ref<const Json::array_t&>())
    fingerprints.push_back(ReadFingerprint(text));
  return fingerprints;
}

size_t CountOf(const Json& json, const char* key) {
  if (!json.at(key).is_number_unsigned()) throw Malformed(key, " is not a count");
  return json.at(key);
}

Json JsonOf(const Run& run) {
  if (!run.is_ours) return {{"first_round", run.first_round}, {"trained_elsewhere", true}};
  Json changes = Json::array();
  for (const auto& [round, params] : run.changes) {
    changes.push_back({{"round", round}, {"params", params}});
  }
  const Fingerprints& data = run.data;
  Json json = {{"first_round", run.first_round},
               {"algorithm_version", run.algorithm},
               {"custom_objective", run.has_custom_objective},
               {"params", run.params},
               {"param_changes", changes},
               {"rows", data.rows},
               {"feature_names", run.summary ? std::vector<std::string>() : data.names},
               {"fingerprints",
                {{"table", HexOf(data.table)},
                 {"columns", HexOf(data.columns)},
                 {"labels", HexOf(data.labels)},
                 {"weight", HexOf(data.weight)},
                 {"base_margins", HexOf(data.base_margins)},
                 {"row_id", HexOrNull(data.row_id)},
                 {"cuts", HexOf(run.cuts)}}}};
  for (const auto& [name, fingerprint] : data.extras)
    json["fingerprints"]["extras"][name] = HexOf(fingerprint);
  if (const auto& summary = run.summary) {
    json["column_summary"] = {{"count", summary->count},
                              {"names", HexOrNull(summary->names)},
                              {"cells", HexOf(summary->cells)},
                              {"cuts", HexOf(summary->cuts)}};
  }
  if (run.update) json["update"] = {{"model", run.update->model}, {"params", run.update->params}};
  return json;
}

void ReadSummary(const Json& json, const Schema& schema, Run& run) {
  const ColumnSummary summary{CountOf(json, "count"), ReadFingerprintOrNull(json.at("names")),
                              ReadFingerprints(json.at("cells")), ReadFingerprint(json.at("cuts"))};
  if (summary.count != schema.columns || summary.cells.size() != ColumnSummary::kWords ||
      !run.data.columns.empty() || !run.cuts.empty() || !run.data.names.empty()) {
    throw Malformed("it does not summarize the model's ", schema.columns, " columns");
  }
  run.summary = summary;
  if (!summary.names) return;
  std::vector<std::string> names = schema.names;
  if (HashOfNames(names) != summary.names) std::ranges::sort(names);  // Under feature_order=name.
  if (HashOfNames(names) == summary.names) run.data.names = std::move(names);
}

Run RunOf(const Json& json, const Schema& schema) {
  Run run{CountOf(json, "first_round"), !json.contains("trained_elsewhere")};
  if (!run.is_ours) return run;
  run.algorithm = CountOf(json, "algorithm_version");
  if (run.algorithm == 0) throw Malformed("there is no algorithm version 0");
  run.has_custom_objective = json.at("custom_objective");
  json.at("params").get_to(run.params);
  for (const Json& change : ListAt(json, "param_changes")) {
    change.at("params").get_to(run.changes[CountOf(change, "round")]);
  }
  const Json& fingerprints = json.at("fingerprints");
  run.data = {.rows = CountOf(json, "rows"),
              .table = ReadFingerprint(fingerprints.at("table")),
              .names = json.at("feature_names"),
              .columns = ReadFingerprints(fingerprints.at("columns")),
              .labels = ReadFingerprints(fingerprints.at("labels")),
              .weight = ReadFingerprint(fingerprints.at("weight")),
              .base_margins = ReadFingerprints(fingerprints.at("base_margins")),
              .row_id = ReadFingerprintOrNull(fingerprints.at("row_id"))};
  run.cuts = ReadFingerprints(fingerprints.at("cuts"));
  if (fingerprints.contains("extras")) {
    for (const auto& [name, text] : fingerprints.at("extras").get_ref<const Json::object_t&>()) {
      run.data.extras[name] = ReadFingerprint(text);
    }
  }
  if (json.contains("update")) {
    run.update = {json.at("update").at("model"), json.at("update").at("params")};
    if (run.first_round != 0) throw Malformed("an update does not start at round 0");
  }
  const size_t columns = schema.columns;
  if (json.contains("column_summary")) {
    ReadSummary(json.at("column_summary"), schema, run);
  } else if (run.data.columns.size() != columns || run.cuts.size() != columns ||
             (!run.data.names.empty() && run.data.names.size() != columns)) {
    throw Malformed("it does not list the model's ", columns, " columns");
  }
  return run;
}

Json JsonOf(const StoppingRecord& record) {
  return {{"first_round", record.first_round},
          {"patience", record.patience},
          {"metric", record.metric},
          {"metric_params", record.metric_params},
          {"maximize", record.is_maximized},
          {"evaluation", HexOf(record.evaluation)},
          {"best_iteration", record.best_round},
          {"best_score", record.best_score}};
}

StoppingRecord StoppingOf(const Json& json) {
  return {.first_round = CountOf(json, "first_round"),
          .patience = CountOf(json, "patience"),
          .metric = json.at("metric"),
          .metric_params = json.at("metric_params"),
          .is_maximized = json.at("maximize"),
          .evaluation = ReadFingerprint(json.at("evaluation")),
          .best_round = CountOf(json, "best_iteration"),
          .best_score = json.at("best_score")};
}

Manifest ReadManifest(const Json& json, const Schema& schema) {
  const size_t format = CountOf(json, "format_version");
  if (format == 0) throw Malformed("there is no format 0");
  if (format > kManifestFormat) {
    Fail(ErrorKind::kUnsupported, "the model's manifest has the format ", format,
         ", and this reproboost reads up to ", kManifestFormat, "; upgrade reproboost");
  }
  Manifest manifest{CountOf(json, "rounds"), {RunOf(json, schema)}};
  for (const Json& run : ListAt(json, "resumes")) manifest.runs.push_back(RunOf(run, schema));
  if (manifest.runs.front().first_round != 0 ||
      manifest.runs.back().first_round > manifest.rounds ||
      !std::ranges::is_sorted(manifest.runs, {}, &Run::first_round)) {
    throw Malformed("its rounds are out of order");
  }
  if (json.contains("early_stopping")) {
    const StoppingRecord& record = manifest.stopping.emplace(StoppingOf(json.at("early_stopping")));
    if (record.first_round > record.best_round || record.best_round >= manifest.rounds) {
      throw Malformed("its early stopping lies outside its rounds");
    }
  }
  return manifest;
}

}  // namespace

ParamMap Run::ParamsAt(size_t round) const {
  ParamMap current = params;
  for (auto change = changes.begin(); change != changes.upper_bound(round); ++change) {
    for (const auto& [name, text] : change->second) current[name] = text;
  }
  std::erase_if(current, [](const auto& param) { return param.second == kScalarLeaves; });
  return current;
}

void Run::SummarizeIfWide() {
  if (data.columns.size() <= kMostListedColumns) return;
  summary = Summary();
  data.columns = cuts = {};
}

const Run* Manifest::LastOfOurs() const {
  const auto last = std::ranges::find_if(runs.rbegin(), runs.rend(), &Run::is_ours);
  return last == runs.rend() ? nullptr : &*last;
}

std::optional<Manifest> ManifestOf(const Model& model) {
  const auto found = model.attributes.find(std::string(kManifestAttribute));
  if (found == model.attributes.end()) return std::nullopt;
  Manifest manifest = ReadingAs("the model's manifest is damaged", [&] {
    return ReadManifest(Document::OfJson(found->second).root(), model.schema);
  });
  std::vector<Run>& runs = manifest.runs;
  for (size_t run = 0; run < runs.size(); ++run) {
    manifest.is_revised_by_lost_rounds |=
        manifest.EndOf(run) > model.rounds() && runs[run].Revises();
  }
  if (model.rounds() > manifest.rounds) runs.push_back({manifest.rounds, /*is_ours=*/false});
  if (model.rounds() != manifest.rounds) manifest.stopping.reset();
  manifest.rounds = model.rounds();
  while (runs.size() > 1 && runs.back().first_round >= manifest.rounds) {
    runs.pop_back();
    manifest.has_lost_runs = true;
  }
  runs.back().changes.erase(runs.back().changes.lower_bound(manifest.rounds),
                            runs.back().changes.end());
  return manifest;
}

Manifest RequiredManifest(const Model& model) {
  std::optional<Manifest> manifest = ManifestOf(model);
  if (!manifest || manifest->LastOfOurs() == nullptr) {
    Reject("the model has no manifest, so reproboost's train did not make it");
  }
  return *std::move(manifest);
}

std::string JsonOf(const Manifest& manifest) {
  Json json = JsonOf(manifest.runs.front());
  const auto needs_format_2 = [](const Run& run) {
    return run.summary || run.update || !run.data.extras.empty();
  };
  json["format_version"] = std::ranges::any_of(manifest.runs, needs_format_2) ? 2 : 1;
  json["rounds"] = manifest.rounds;
  if (manifest.stopping) json["early_stopping"] = JsonOf(*manifest.stopping);
  json["resumes"] = Json::array();
  for (const Run& run : std::span(manifest.runs).subspan(1)) json["resumes"].push_back(JsonOf(run));
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace reproboost
