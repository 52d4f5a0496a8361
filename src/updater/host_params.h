// XGBoost's parameters, in the engine's terms.
#pragma once

#include <xgboost/parameter.h>
#include <xgboost/tree_updater.h>

#include <string>

#include "src/rules/algorithm.h"
#include "src/runtime/settings.h"

namespace reproboost::updater {

// Those that XGBoost's trees lack.
struct UpdaterParam : xgboost::XGBoostParameter<UpdaterParam> {
  std::string feature_order;
  int algorithm_version = kDefaultAlgorithm.version;
  int cuda_ordinal = -1;

  DMLC_DECLARE_PARAMETER(UpdaterParam) {  // NOLINT(readability-identifier-naming)
    DMLC_DECLARE_FIELD(feature_order)
        .set_default("position")
        .describe("What breaks ties between columns and keys their sampling: position or name.");
    DMLC_DECLARE_FIELD(algorithm_version)
        .set_default(kDefaultAlgorithm.version)
        .describe("The version of reproboost's arithmetic.");
    DMLC_DECLARE_FIELD(cuda_ordinal)
        .set_default(-1)
        .set_lower_bound(-1)
        .describe("The GPU of grow_reproboost_cuda. By default that of `device`, or else 0.");
  }
};

// As they stand for this update: eta is already divided among parallel trees.
ParamTexts TextsOf(const xgboost::tree::TrainParam& params);

}  // namespace reproboost::updater
