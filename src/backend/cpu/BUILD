load("//tools/bazel:joined.bzl", "joined_library")

cc_library(
    name = "kernel_sources",
    textual_hdrs = glob(["*_kernel.cc"]) + [
        "gradient_kernels.cc",
        "kernels.cc",
    ],
    visibility = ["//tests/boost:__pkg__"],
    deps = ["@env//:highway"],
)

joined_library(
    name = "cpu",
    srcs = [
        "binned_table.cc",
        "cpu_backend.cc",
        "cpu_predictor.cc",
        "cpu_workspace.cc",
        "histogram_builder.cc",
        "histograms.cc",
        "row_order.cc",
        "simd_target.cc",
        "sorted_columns.cc",
    ],
    hdrs = [
        "bin_kernel.h",
        "binned_table.h",
        "category_kernel.h",
        "cpu_backend.h",
        "cpu_predictor.h",
        "cpu_workspace.h",
        "gradient_kernels.h",
        "histogram_builder.h",
        "histogram_kernel.h",
        "histograms.h",
        "host_margins.h",
        "partition_kernel.h",
        "row_order.h",
        "simd.h",
        "simd_target.h",
        "sort_kernel.h",
        "sorted_columns.h",
        "split_kernel.h",
        "sum_kernel.h",
    ],
    apart = [
        "gradient_kernels.cc",  # On their own, so that fused_build_test can replace them.
        "kernels.cc",
    ],
    implementation_deps = [":kernel_sources"],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
    ],
    deps = [
        "//src/backend",
        "//src/data",
        "//src/numeric",
        "//src/objective",
        "//src/runtime",
        "//src/sketch",
        "//src/tree:arithmetic",
    ],
)

exports_files(["gradient_kernels.cc"])
