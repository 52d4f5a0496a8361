// CUB's algorithms over a whole device. Apart from the rest, as they take long to compile.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
