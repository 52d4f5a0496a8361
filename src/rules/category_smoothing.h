// LightGBM's guards against splits that fit the noise of small categories. For host and device.
#pragma once

#include <cmath>
#include <cstdint>

#include "src/runtime/host_device.h"
#include "src/runtime/settings.h"

namespace reproboost {

// Each is off at 0, and none applies to a one-hot split.
struct CategorySmoothing {
  float smooth = 0;  // Stands in for lambda in the order of categories. Rarer ones are not listed.
  float l2 = 0;      // Adds to lambda.
  uint32_t least_group = 0;
  // Histograms hold no counts, so rows are estimated from hessians, at the rate of the tree's root.
  double rows_per_hessian = 0;

  RB_HOST_DEVICE bool IsOn() const { return smooth != 0 || l2 != 0 || least_group != 0; }

  RB_HOST_DEVICE bool IsRare(double hessian) const { return smooth != 0 && Rows(hessian) < smooth; }

  // Whether a walk may split here. It must have gathered a group of rows since the last place at
  // which it could, which `grouped` keeps, and must leave a group.
  RB_HOST_DEVICE bool EndsGroup(double walked, double rest, double& grouped) const {
    if (least_group == 0) return true;
    if (Rows(walked - grouped) < least_group || Rows(rest) < least_group) return false;
    grouped = walked;
    return true;
  }

  static CategorySmoothing Parse(Settings& settings);
  ParamTexts Texts() const;  // Of those that are on.

 private:
  RB_HOST_DEVICE double Rows(double hessian) const { return ::rint(hessian * rows_per_hessian); }
};

}  // namespace reproboost
