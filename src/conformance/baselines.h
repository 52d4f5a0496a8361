// Recorded results, one a line: SOURCE STAGE CONFIGURATION SCOPE VALUE.
//
// The source is an algorithm version of ours, or stock XGBoost. The scope says where a value holds,
// from general to specific: "cpu:avx2" lies within "cpu", which lies within "common".
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace reproboost::check {

inline constexpr std::string_view kCommonScope = "common";
inline constexpr std::string_view kStockSource = "xgboost";

// Such as "algorithm-1".
std::string OwnSource(size_t algorithm_version);

class Baselines {
 public:
  struct Key {
    std::string source;
    std::string stage;
    std::string configuration;
    std::string scope;

    auto operator<=>(const Key&) const = default;
  };

  // Throws, naming the line, if one is malformed or repeated. `name` is for that message.
  static Baselines Parse(std::string_view text, const std::string& name);
  static Baselines Read(const std::string& path);

  // The value with the most specific scope that holds key.scope.
  std::optional<std::string> Find(Key key) const;
  const std::map<Key, std::string>& values() const { return values_; }

  void Set(const Key& key, const std::string& value) { values_[key] = value; }
  // Replaces the file in one step.
  void Write(const std::string& path) const;

 private:
  std::string comments_;
  std::map<Key, std::string> values_;
};

// The committed files, golden.txt and stock.txt, as they were when this program was built.
Baselines BuiltInGolden();
Baselines BuiltInStock();

}  // namespace reproboost::check
