#include "src/conformance/baselines.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "src/conformance/embedded.h"
#include "src/runtime/error.h"

namespace reproboost::check {

std::string OwnSource(size_t algorithm_version) { return Concat("algorithm-", algorithm_version); }

Baselines Baselines::Parse(std::string_view text, const std::string& name) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  Baselines baselines;
  std::istringstream lines{std::string(text)};
  std::string line;
  for (size_t number = 1; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    Key key;
    if (!(words >> key.source)) continue;
    if (key.source.starts_with('#')) {
      baselines.comments_ += line + '\n';
      continue;
    }
    std::string value;
    std::string extra;
    if (!(words >> key.stage >> key.configuration >> key.scope >> value) || words >> extra) {
      Reject(name, ", line ", number, ": expected SOURCE STAGE CONFIGURATION SCOPE VALUE");
    }
    if (!baselines.values_.emplace(key, value).second) {
      Reject(name, ", line ", number, ": an earlier line has the same first four words");
    }
  }
  return baselines;
}

Baselines Baselines::Read(const std::string& path) {
  const std::ifstream file(path);
  if (!file) Reject("cannot read ", path);
  std::ostringstream text;
  text << file.rdbuf();
  return Parse(text.str(), path);
}

std::optional<std::string> Baselines::Find(Key key) const {
  while (true) {
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    if (key.scope == kCommonScope) return std::nullopt;
    const size_t colon = key.scope.rfind(':');
    key.scope = colon == std::string::npos ? std::string(kCommonScope) : key.scope.substr(0, colon);
  }
}

void Baselines::Write(const std::string& path) const {
  const std::string partial = path + ".partial";
  std::ofstream file(partial);
  file << comments_;
  for (const auto& [key, value] : values_) {
    file << key.source << ' ' << key.stage << ' ' << key.configuration << ' ' << key.scope << ' '
         << value << '\n';
  }
  file.close();
  if (!file) Reject("cannot write ", partial);
  std::filesystem::rename(partial, path);
}

Baselines BuiltInGolden() { return Baselines::Parse(kGoldenText, "golden.txt"); }

Baselines BuiltInStock() { return Baselines::Parse(kStockText, "stock.txt"); }

}  // namespace reproboost::check
