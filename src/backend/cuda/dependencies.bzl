"""What the kernels use, whether nvcc compiles them or the emulator's host compiler does."""

KERNEL_DEPENDENCIES = [
    "//src/backend",
    "//src/backend:histogram_pool",
    "//src/backend:tiles",
    "//src/backend:value_entries",
    "//src/backend/cuda:interface",
    "//src/data:row_hash",
    "//src/runtime:host_buffer",
    "//src/sketch:sorted_run",
    "//src/tree:category_scan",
    "//src/tree:split_scan",
]
