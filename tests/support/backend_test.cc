#include "tests/support/backend_test.h"

#include <algorithm>

#include "src/backend/cpu/cpu_backend.h"
#include "src/conformance/implementations/implementations.h"
#include "src/runtime/error.h"

namespace reproboost {

void BackendTest::SetUp() {
  try {
    backend_ = Open(context_);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoDevice) throw;
    GTEST_SKIP() << error.what();
  }
}

std::unique_ptr<Backend> BackendTest::Open(const Context& context, uint64_t variant) const {
  if (GetParam() == "cpu") return cpu::MakeBackend(context);
  const std::vector<Implementation> all = Implementations();
  return std::ranges::find(all, GetParam(), &Implementation::backend)->open(context, variant);
}

std::string BackendTestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace reproboost
