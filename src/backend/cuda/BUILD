load("//tools/bazel:cuda.bzl", "nvcc_objects")
load("//tools/bazel:joined.bzl", "compile_units")
load(":sources.bzl", "CUDA_SOURCES", "THRUST_SOURCES")

package(default_visibility = [
    "//:tests_and_tools",
    "//src/conformance:__subpackages__",
])

exports_files([label.split(":")[1] for label in CUDA_SOURCES + THRUST_SOURCES])

filegroup(
    name = "headers",
    srcs = [
        "binned_table.h",
        "cuda_value_table.h",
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
        "warp.h",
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
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)

# The kernels include <cuda_platform.h> and <cub_platform.h>. The emulator has its own of both.
cc_library(
    name = "platform",
    hdrs = [
        "platform/cub_platform.h",
        "platform/cuda_platform.h",
    ],
    includes = ["platform"],
)

nvcc_objects(
    name = "objects",
    srcs = compile_units(
        name = "objects",
        srcs = CUDA_SOURCES,
        apart = THRUST_SOURCES,
        extension = "cu",
    ),
    hdrs = [":headers"] + select({
        "//tools/bazel:joined": CUDA_SOURCES,
        "//conditions:default": [],
    }),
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
        "//src/conformance:__subpackages__",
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
