// Exchanges through an allreduce of the caller's, such as XGBoost's.
//
// That needs as many words from each worker. So an exchange starts with a *frame* of fixed size, in
// which the workers compare their steps. A short sum needs no more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "src/collective/transport.h"

namespace reproboost {

// Replaces each word by its reduction over all workers, or throws.
using Allreduce = std::function<void(std::span<int64_t>, Reduction)>;

std::shared_ptr<Transport> InFrames(size_t workers, Allreduce allreduce);

}  // namespace reproboost
