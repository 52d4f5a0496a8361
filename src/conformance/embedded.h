// Texts that the build puts into the program, so that it is one file.
#pragma once

#include <string_view>

namespace reproboost::check {

extern const std::string_view kGoldenText;
extern const std::string_view kStockText;
extern const std::string_view kHostFlags;
extern const std::string_view kCudaCompiler;
extern const std::string_view kCudaFlags;

}  // namespace reproboost::check
