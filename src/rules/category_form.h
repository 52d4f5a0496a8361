// How a categorical split is written into the model, for host and device.
//
// XGBoost sends left whatever a split does not list, so the left child takes the categories that
// training never saw. To send them with the bulk, a split whose right child is heavier is written
// *mirrored*: the children change places, and the list becomes its complement among the categories
// that occur. Every training row still reaches the same leaf.
#pragma once

#include <cstddef>

#include "src/numeric/wide_integer.h"
#include "src/rules/algorithm.h"
#include "src/runtime/host_device.h"

namespace reproboost {

// A split as the search found it.
struct CategorySplit {
  Int128 left_hessian;
  Int128 right_hessian;
  bool missing_left;
  // Of the column, in the whole training table.
  size_t categories;
  bool has_missing;
};

struct CategoryForm {
  bool is_mirrored;
  bool missing_left;  // As it is written.
};

RB_HOST_DEVICE CategoryForm FormOf(const CategorySplit& split, const Algorithm& algorithm) {
  // A lone category is split from the missing values. Its complement is an empty list, which
  // XGBoost refuses to load.
  if (!algorithm.sends_unseen_with_bulk || split.left_hessian == split.right_hessian ||
      split.categories == 1) {
    return {false, split.missing_left};
  }
  const bool is_mirrored = split.right_hessian > split.left_hessian;
  return {is_mirrored, !split.has_missing || split.missing_left != is_mirrored};
}

}  // namespace reproboost
