load("//tools/bazel:cuda.bzl", "nvcc_objects")
load("//tools/bazel:joined.bzl", "joined_source")

package(default_visibility = ["//:tests_and_tools"])

filegroup(
    name = "kernels",
    srcs = [
        "binned_table.cu",
        "cuda_backend.cu",
        "cuda_predictor.cu",
        "cuda_workspace.cu",
        "device.cu",
        "device_features.cu",
        "device_margins.cu",
        "gradients.cu",
        "histograms.cu",
        "matrix_reader.cu",
        "row_order.cu",
        "split_search.cu",
    ],
)

# Thrust's headers take as long to compile as all the rest, so their one user stays apart.
exports_files(["sorted_columns.cu"])

filegroup(
    name = "headers",
    srcs = [
        "binned_table.h",
        "cuda_predictor.h",
        "cuda_workspace.h",
        "device.h",
        "device_features.h",
        "device_margins.h",
        "exact_terms.h",
        "gradients.h",
        "histograms.h",
        "matrix_reader.h",
        "paged_array.h",
        "row_order.h",
        "sorted_columns.h",
        "split_search.h",
        "threads.h",
        "upload.h",
    ],
)

# With all that the kernels use, whether nvcc compiles them or the emulator's host compiler does.
cc_library(
    name = "interface",
    hdrs = ["cuda_backend.h"],
    deps = [
        "//src/backend",
        "//src/data",
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
        "//src/tree:arithmetic",
    ],
)

# The kernels include <cuda_platform.h>. This is the real one; the emulator has its own.
cc_library(
    name = "platform",
    hdrs = ["platform/cuda_platform.h"],
    includes = ["platform"],
)

joined_source(
    name = "joined",
    srcs = [":kernels"],
    extension = "cu",
)

nvcc_objects(
    name = "objects",
    srcs = [
        "sorted_columns.cu",
        ":joined",
    ],
    hdrs = [
        ":headers",
        ":kernels",
    ],
    deps = [
        ":interface",
        ":platform",
    ],
)

cc_library(
    name = "cuda",
    srcs = [":objects"],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
    ],
    deps = [
        ":interface",
        "@cuda//:runtime",
    ],
)

# What ptxas says of each kernel's registers.
filegroup(
    name = "logs",
    srcs = [":objects"],
    output_group = "logs",
)
