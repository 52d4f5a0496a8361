load("//tools/bazel:cuda.bzl", "cuda_as_cc", "nvcc_objects")
load(":dependencies.bzl", "KERNEL_DEPENDENCIES")

package(default_visibility = ["//:tests_and_tools"])

filegroup(
    name = "sources",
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
        "sorted_columns.cu",
        "split_search.cu",
    ],
)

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

cc_library(
    name = "interface",
    hdrs = ["cuda_backend.h"],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
    ],
    deps = ["//src/backend"],
)

# The kernels include <cuda_platform.h>. This is the real one; the emulator has its own.
cc_library(
    name = "platform",
    hdrs = ["platform/cuda_platform.h"],
    includes = ["platform"],
)

nvcc_objects(
    name = "objects",
    srcs = [":sources"],
    hdrs = [":headers"],
    deps = KERNEL_DEPENDENCIES + [":platform"],
)

cc_library(
    name = "cuda",
    srcs = [":objects"],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
    ],
    deps = KERNEL_DEPENDENCIES + ["@cuda//:runtime"],
)

cuda_as_cc(
    name = "sources_as_cc",
    testonly = True,
    srcs = [":sources"],
)

# What ptxas says of each kernel's registers.
filegroup(
    name = "logs",
    srcs = [":objects"],
    output_group = "logs",
)
