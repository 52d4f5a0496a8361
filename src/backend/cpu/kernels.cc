// Highway compiles the kernels once per target by having this file include itself. Its headers take
// longer to compile than most kernels do, so the kernels share them.
#include "src/backend/cpu/simd.h"

#define HWY_TARGET_INCLUDE "src/backend/cpu/kernels.cc"
#include <hwy/foreach_target.h>

// NOLINTBEGIN(bugprone-suspicious-include)
#include "src/backend/cpu/bin_kernel.cc"
#include "src/backend/cpu/category_kernel.cc"
#include "src/backend/cpu/histogram_kernel.cc"
#include "src/backend/cpu/partition_kernel.cc"
#include "src/backend/cpu/sort_kernel.cc"
#include "src/backend/cpu/split_kernel.cc"
#include "src/backend/cpu/sum_kernel.cc"
// NOLINTEND(bugprone-suspicious-include)
