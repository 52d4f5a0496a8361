// An XGBoost DMatrix as a Dataset.
#pragma once

#include <xgboost/data.h>

#include <memory>
#include <string>
#include <vector>

#include "src/data/dataset.h"

namespace reproboost::updater {

// It borrows the matrix's features.
Dataset DatasetOf(xgboost::DMatrix& matrix, const Context& context);

// Tells whether a Dataset made from a matrix still stands for it.
class MatrixState {
 public:
  explicit MatrixState(const xgboost::DMatrix& matrix);

  // Another matrix may then have its address.
  bool IsFreed() const { return token_.expired(); }
  bool Describes(const xgboost::DMatrix& matrix) const;

 private:
  std::weak_ptr<const void> token_;
  std::vector<std::vector<float>> row_data_;
  std::vector<xgboost::bst_group_t> groups_;
  std::vector<std::string> names_;
  std::vector<std::string> types_;
};

}  // namespace reproboost::updater
