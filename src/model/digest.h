#pragma once

#include <string>

#include "src/model/model.h"

namespace reproboost {

// SHA-256, in hex, of what determines the model's predictions. docs/guarantee.md gives the bytes;
// users store digests, so they never change.
std::string Digest(const Model& model);

}  // namespace reproboost
