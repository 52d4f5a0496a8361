// Whether another program, as a rule the installed XGBoost, predicts from a model what was trained.
//
// A new XGBoost may read an old file in a new way, so each model is tried. The rows are made from
// the model and not taken from a table: the cost is then the same for any amount of data, wherever
// it lies, and they fall where readers could differ, which is on a threshold and just below it, on
// missing values, and on categories that a split lists or does not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "src/model/model.h"

namespace reproboost {

class ReaderCheck {
 public:
  static constexpr size_t kRows = 32;

  // The model must outlive this.
  explicit ReaderCheck(const Model& model);

  // The rows, as CSR. Categories are the model's codes.
  const std::vector<int64_t>& offsets() const { return offsets_; }
  const std::vector<uint32_t>& columns() const { return columns_; }
  const std::vector<float>& values() const { return values_; }

  // Throws unless the reader's margins, row after row, are the engine's.
  void Require(std::span<const float> margins, std::string_view reader,
               std::string_view writer) const;

 private:
  struct Expected {
    float margin;
    double slack;
  };

  void AddRow(size_t row, std::span<const Expected> intercepts);

  const Model& model_;
  std::vector<int64_t> offsets_ = {0};
  std::vector<uint32_t> columns_;
  std::vector<float> values_;
  std::vector<Expected> expected_;
};

}  // namespace reproboost
