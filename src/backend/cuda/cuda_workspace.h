#pragma once

#include <memory>
#include "src/backend/cuda/column_codes.h"
#include "src/backend/cuda/resident_rows.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<Workspace> MakeWorkspace(const Device& device, const Dataset& dataset,
                                         ResidentRows rows, const Cuts& cuts, ColumnCodes by_column,
                                         size_t outputs);

}  // namespace reproboost::RB_CUDA_NAMESPACE
