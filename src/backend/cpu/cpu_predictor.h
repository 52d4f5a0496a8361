#pragma once

#include <cstddef>
#include <memory>

#include "src/backend/predictor.h"
#include "src/data/dataset.h"

namespace reproboost::cpu {

std::unique_ptr<Predictor> MakePredictor(const Dataset& dataset, size_t outputs,
                                         const Context& context);

}  // namespace reproboost::cpu
