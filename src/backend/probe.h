// Single operations that a back end evaluates on request, so that its arithmetic can be checked.
#pragma once

#include "src/numeric/elementary.h"

namespace reproboost {

enum class Probe {
  kExp,
  kLog,
  kSquareMinusOne,  // Differs if the compiler fuses a multiplication with an addition.
  kReciprocal,      // Differs if division is approximate, or denormals are flushed.
};

RB_HOST_DEVICE float EvaluateProbe(Probe probe, float x) {
  if (probe == Probe::kExp) return Exp(x);
  if (probe == Probe::kLog) return Log(x);
  return probe == Probe::kSquareMinusOne ? x * x - 1 : 1 / x;
}

}  // namespace reproboost
