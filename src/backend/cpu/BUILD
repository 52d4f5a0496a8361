load("//tools/bazel:joined.bzl", "joinable_library")

# Highway compiles a kernel once for each target, by having its file include itself.
_KERNELS = [
    "bin_kernel.cc",
    "category_kernel.cc",
    "compact_kernel.cc",
    "gradient_kernels.cc",
    "histogram_kernel.cc",
    "partition_kernel.cc",
    "sort_kernel.cc",
    "split_kernel.cc",
    "sum_kernel.cc",
    "team_kernels.cc",
]

cc_library(
    name = "kernel_sources",
    textual_hdrs = _KERNELS + ["sieve-inl.h"],
    visibility = ["//tests/boost:__pkg__"],
    deps = ["@env//:highway"],
)

cc_library(
    name = "simd_target",
    srcs = ["simd_target.cc"],
    hdrs = ["simd_target.h"],
    visibility = ["//:tests_and_tools"],
)

joinable_library(
    name = "cpu",
    srcs = [
        "binned_table.cc",
        "cpu_backend.cc",
        "cpu_value_table.cc",
        "cpu_workspace.cc",
        "histogram_builder.cc",
        "histograms.cc",
        "packed_forest.cc",
        "row_order.cc",
        "run_forest.cc",
        "shared_search.cc",
        "sorted_columns.cc",
    ],
    hdrs = [
        "bin_kernel.h",
        "binned_table.h",
        "category_kernel.h",
        "compact_kernel.h",
        "cpu_backend.h",
        "cpu_value_table.h",
        "cpu_workspace.h",
        "gradient_kernels.h",
        "histogram_builder.h",
        "histogram_kernel.h",
        "histograms.h",
        "host_gradients.h",
        "host_margins.h",
        "host_place.h",
        "kept_histograms.h",
        "leaf_walk.h",
        "node_rows.h",
        "packed_forest.h",
        "partition_kernel.h",
        "row_order.h",
        "run_forest.h",
        "shared_search.h",
        "simd.h",
        "sort_kernel.h",
        "sorted_columns.h",
        "split_kernel.h",
        "sum_kernel.h",
        "team_kernels.h",
        "tree_limbs.h",
    ],
    apart = _KERNELS,
    implementation_deps = [":kernel_sources"],
    # Other layers know only the interface.
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
        "//src/conformance:__subpackages__",
    ],
    deps = [
        ":simd_target",
        "//src/backend",
        "//src/collective",
        "//src/data",
        "//src/numeric",
        "//src/objective",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)

exports_files(["gradient_kernels.cc"])
