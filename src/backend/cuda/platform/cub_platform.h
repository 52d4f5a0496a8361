// As much of CUB as the kernels use. It does not compile for the host, so the emulator has its own.
#pragma once

#include <cub/util_ptx.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
