load("//tools/bazel:cuda.bzl", "NEEDS_CUDA", "nvcc_objects")
load("//tools/bazel:joined.bzl", "compile_units")
load(":sources.bzl", "CUDA_SOURCES", "SORT_SOURCES")

package(default_visibility = [
    "//:tests_and_tools",
    "//src/conformance:__subpackages__",
])

exports_files([label.split(":")[1] for label in CUDA_SOURCES + SORT_SOURCES])

filegroup(
    name = "headers",
    srcs = [
        "allowed_columns.h",
        "best_first.h",
        "binned_table.h",
        "column_codes.h",
        "copies.h",
        "cuda_explorer.h",
        "cuda_value_table.h",
        "cuda_workspace.h",
        "curves.h",
        "device.h",
        "device_buffer.h",
        "device_features.h",
        "device_gradients.h",
        "device_labels.h",
        "device_margins.h",
        "device_mix.h",
        "device_place.h",
        "elements.h",
        "exact_terms.h",
        "given_rows.h",
        "gradients.h",
        "histogram_cells.h",
        "histograms.h",
        "leaves.h",
        "levels.h",
        "matrix_reader.h",
        "paged_array.h",
        "resident_rows.h",
        "row_hashes.h",
        "row_order.h",
        "row_passes.h",
        "shared_sums.h",
        "sorted_columns.h",
        "sorter.h",
        "split_search.h",
        "staging.h",
        "status.h",
        "tasks.h",
        "threads.h",
        "tree_kernels.h",
        "tree_state.h",
        "tree_steps.h",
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
        "//src/objective",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)

# The kernels reach CUDA and CUB only through these. The emulator has its own.
cc_library(
    name = "platform",
    hdrs = [
        "platform/cub_platform.h",
        "platform/cub_sort_platform.h",
        "platform/cuda_platform.h",
    ],
    includes = ["platform"],
)

nvcc_objects(
    name = "objects",
    srcs = compile_units(
        name = "objects",
        srcs = CUDA_SOURCES,
        apart = SORT_SOURCES,
        extension = "cu",
    ),
    hdrs = [":headers"] + select({
        "//tools/bazel:joined": CUDA_SOURCES,
        "//conditions:default": [],
    }),
    target_compatible_with = NEEDS_CUDA,
    deps = [
        ":interface",
        ":platform",
    ],
)

cc_library(
    name = "absent",
    srcs = ["absent.cc"],
    deps = [":interface"],
)

cc_library(
    name = "cuda",
    srcs = select({
        "//tools/bazel:without_cuda": [],
        "//conditions:default": [":objects"],
    }),
    # Private, so that its users compile alike with and without CUDA, and share their objects.
    implementation_deps = select({
        "//tools/bazel:without_cuda": [":absent"],
        "//conditions:default": ["@cuda//:runtime"],
    }),
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
        "//src/conformance:__subpackages__",
    ],
    deps = [":interface"],
)

# What ptxas says of each kernel's registers.
filegroup(
    name = "logs",
    srcs = [":objects"],
    output_group = "logs",
)
