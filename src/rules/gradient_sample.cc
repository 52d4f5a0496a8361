#include "src/rules/gradient_sample.h"

#include <algorithm>
#include <cmath>

namespace reproboost {

GradientSample::GradientSample(const SizeTally& tally, size_t rows, float share,
                               uint64_t row_stream)
    : stream(row_stream) {
  const int64_t wanted =
      std::max<int64_t>(static_cast<int64_t>(static_cast<double>(rows) * share), 1);
  int64_t certain = 0;
  for (const LimbSum& slot : tally) certain += slot.g;
  if (certain <= wanted) return;
  // The slots give up their certainty from the smallest on, until the next is above the threshold.
  double uncertain_size = 0;
  for (size_t slot = 0; slot < tally.size(); ++slot) {
    if (tally[slot].g == 0) continue;
    const int exponent = std::max(static_cast<int>(slot >> (23 - kSizeSlotShift)), 1) - 150;
    const double size = ToDouble(tally[slot].h) * PowerOfTwo(exponent);
    if (certain < wanted && threshold <= size / ToDouble(tally[slot].g)) return;
    uncertain_size += size;
    certain -= tally[slot].g;
    if (certain < wanted) threshold = uncertain_size / ToDouble(wanted - certain);
  }
}

}  // namespace reproboost
