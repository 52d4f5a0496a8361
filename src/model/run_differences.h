// How one training differs from another, in words.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "src/model/manifest.h"
#include "src/runtime/error.h"

namespace reproboost {

struct Findings {
  std::vector<std::string> sentences;
  std::vector<std::string> names;  // Of the columns or parameters that they are about.

  bool empty() const { return sentences.empty(); }
  void Add(std::string sentence) { sentences.push_back(std::move(sentence)); }
  void Add(std::string sentence, std::string name);
  void Add(const Findings& more);
  // `what` follows the column's description.
  void AddColumn(std::span<const std::string> columns, size_t column, const std::string& what);
  // The first few, on one line.
  std::string Summary() const;
};

// What to call the two that are compared.
struct Sides {
  std::string first;
  std::string second;

  template <typename Value>
  std::string Versus(const Value& own, const Value& other) const {
    return Concat(own, " in ", first, ", but ", other, " in ", second);
  }
};

// Empty just if a training could not tell them apart.
Findings CompareData(const Run& first, const Run& second, const Sides& sides);
Findings CompareParams(const ParamMap& first, const ParamMap& second, const Sides& sides);
// Of runs on the same data.
Findings CompareCuts(const Run& first, const Run& second);

}  // namespace reproboost
