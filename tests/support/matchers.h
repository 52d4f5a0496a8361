#pragma once

#include <gmock/gmock.h>

#include <string>

#include "src/runtime/error.h"

namespace reproboost {

// For a callable: it throws an Error whose message holds `text`.
inline auto FailsWith(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace reproboost
