#include "src/updater/host_params.h"

#include <algorithm>
#include <array>

// XGBoost does not install this struct's header, but exports dmlc's description of its fields.
// Reading through that needs no layout, and follows schedules and what a Booster remembers.
namespace xgboost::tree {
struct TrainParam {
  static dmlc::parameter::ParamManager* __MANAGER__();  // NOLINT
};
}  // namespace xgboost::tree

namespace reproboost::updater {

DMLC_REGISTER_PARAMETER(UpdaterParam);  // NOLINT

ParamTexts TextsOf(const xgboost::tree::TrainParam& params) {
  // Of other updaters, and of how `hist` stores its bins.
  constexpr std::array kNotOfTheTree = {"refresh_leaf", "sparse_threshold"};
  ParamTexts texts = xgboost::tree::TrainParam::__MANAGER__()->GetDict(
      const_cast<xgboost::tree::TrainParam*>(&params));
  std::erase_if(texts, [&](const auto& param) {
    return std::ranges::count(kNotOfTheTree, param.first) != 0;
  });
  return texts;
}

}  // namespace reproboost::updater
