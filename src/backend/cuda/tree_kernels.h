#pragma once

#include <utility>
#include "src/backend/cuda/gradients.h"
#include "src/backend/cuda/histograms.h"
#include "src/backend/cuda/row_order.h"
#include "src/backend/cuda/split_search.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// All that growing a tree needs on the device, whoever runs the level loop.
struct TreeKernels {
  TreeKernels(const Device& on, const Dataset& dataset, const Cuts& cuts, ColumnCodes by_column,
              size_t outputs)
      : device(on),
        table(on, dataset, cuts, std::move(by_column)),
        gradients(on, dataset.rows(), outputs),
        order(on, table, dataset.rows()),
        histograms(on, table, dataset.rows()),
        search(on, table) {}

  const Device& device;
  BinnedTable table;
  Gradients gradients;
  RowOrder order;
  Histograms histograms;
  SplitSearch search;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
