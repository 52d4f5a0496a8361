#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>

#include "src/backend/backend.h"

namespace reproboost {

// A fixture whose tests run on cpu, cuda-emulated and cuda, and skip the last without a GPU.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  // See Implementation::open.
  std::unique_ptr<Backend> Open(const Context& context, uint64_t variant = 0) const;

  const Context context_{2};
  std::unique_ptr<Backend> backend_;
};

std::string BackendTestName(const testing::TestParamInfo<std::string>& info);

#define RB_TEST_ON_ALL_BACKENDS(Suite)                                                 \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values("cpu", "cuda-emulated", "cuda"), \
                           BackendTestName)

}  // namespace reproboost
