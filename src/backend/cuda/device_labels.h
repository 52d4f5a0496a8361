#pragma once

#include <memory>
#include "src/backend/cuda/resident_rows.h"
#include "src/objective/label_passes.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<LabelPasses> MakeLabelPasses(const Device& device, const RowData& data,
                                             ResidentRows rows);

}  // namespace reproboost::RB_CUDA_NAMESPACE
