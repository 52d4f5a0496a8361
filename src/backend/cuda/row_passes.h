#pragma once

#include <memory>

#include "src/backend/cuda/device.h"
#include "src/backend/cuda/resident_rows.h"
#include "src/backend/row_passes.h"
#include "src/objective/query_table.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<QueryRanker> MakeRanker(const Device& device, QueryTable table);
std::unique_ptr<RiskSets> MakeRiskSets(const Device& device, const RowData& data,
                                       ResidentRows rows);
std::unique_ptr<GradientEditor> MakeGradientEditor(const Device& device);

}  // namespace reproboost::RB_CUDA_NAMESPACE
