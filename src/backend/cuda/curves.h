#pragma once

#include <cstddef>
#include <vector>
#include "src/backend/cuda/sorter.h"
#include "src/objective/curve.h"
#include "src/objective/link.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Margins and rows on the device.
struct CurveJob {
  Curve curve;
  Link link;
  size_t outputs;
  const float* margins;
  CurveRows rows;
};

// AUC and AUCPR without the host. It keeps its memory from round to round.
class Curves {
 public:
  explicit Curves(const Device& device) : device_(device) {}

  // One for each class, or else for each target.
  std::vector<CurveArea> Measure(CurveJob job);

  struct Result {
    CurveSides<uint32_t> largest;  // Their bits, which ascend with floats that are not negative.
    CurvePoint all;
    ExactSum::Words strips;
  };

 private:
  const Device& device_;
  Sorter sorter_{device_};
  DeviceBuffer<uint32_t> places_{device_};
  DeviceBuffer<uint64_t> amounts_{device_};
  DeviceBuffer<uint64_t> sums_{device_};
  DeviceBuffer<Result> results_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
