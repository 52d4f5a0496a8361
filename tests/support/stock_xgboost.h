// Stock XGBoost through its C API, as an oracle.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "src/boost/params.h"
#include "src/conformance/problems/table.h"
#include "src/data/batch.h"
#include "src/model/model.h"
#include "src/sketch/cuts.h"

namespace reproboost::stock {

// Such as "3.4.2".
std::string Version();

class Matrix {
 public:
  static Matrix FromLibsvm(const std::string& path);
  // A DMatrix with the labels.
  static Matrix Raw(const Table& table);
  // A QuantileDMatrix on stock's own cuts, or on ours.
  static Matrix Sketched(const Table& table, size_t max_bin);
  static Matrix OnCuts(const Table& table, const Cuts& cuts, size_t max_bin);

  void* handle() const { return handle_.get(); }

  // Of a QuantileDMatrix: without the lower bound that XGBoost lists first.
  std::vector<std::vector<float>> CutsByColumn() const;

  struct Csr {
    size_t columns = 0;
    std::vector<uint64_t> offsets;
    std::vector<uint32_t> indices;
    std::vector<float> values;
  };
  Csr ToCsr() const;

 private:
  explicit Matrix(void* handle);
  static Matrix Quantile(const Table& table, size_t max_bin, void* reference);

  std::shared_ptr<void> handle_;
};

class Booster {
 public:
  Booster(const Matrix& matrix, const ParamTexts& params);

  // `gradients` holds each output's, by row.
  void Boost(int round, const std::vector<std::vector<GradientPair>>& gradients);
  // With its own objective.
  void Update(int round);

  std::string Bytes() const;
  std::vector<Tree> Trees() const;
  std::vector<float> Predictions() const;

 private:
  Matrix matrix_;
  std::shared_ptr<void> handle_;
};

}  // namespace reproboost::stock
