#include "src/backend/cuda/row_passes.h"

#include "src/backend/cuda/device_place.h"
#include "src/backend/gradient_editor_on.h"
#include "src/backend/query_ranker_on.h"
#include "src/backend/risk_sets_on.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<QueryRanker> MakeRanker(const Device& device, QueryTable table) {
  return std::make_unique<QueryRankerOn<DevicePlace>>(DevicePlace(device), std::move(table));
}

std::unique_ptr<RiskSets> MakeRiskSets(const Device& device, const RowData& data,
                                       ResidentRows rows) {
  return std::make_unique<RiskSetsOn<DevicePlace>>(DevicePlace(device), data, std::move(rows));
}

std::unique_ptr<GradientEditor> MakeGradientEditor(const Device& device) {
  return std::make_unique<GradientEditorOn<DevicePlace>>(DevicePlace(device));
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
