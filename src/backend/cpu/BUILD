package(default_visibility = ["//:tests_and_tools"])

cc_library(
    name = "simd_target",
    srcs = ["simd_target.cc"],
    hdrs = ["simd_target.h"],
)

cc_library(
    name = "simd",
    hdrs = ["simd.h"],
    deps = [
        ":simd_target",
        "@env//:highway",
    ],
)

# Highway compiles each of these once per target by having it include itself.
[
    cc_library(
        name = name,
        srcs = [name + ".cc"],
        hdrs = [name + ".h"],
        textual_hdrs = [name + ".cc"],
        deps = [":simd"] + deps,
    )
    for name, deps in {
        "bin_kernel": ["//src/backend:bins"],
        "category_kernel": [
            "//src/tree:category_scan",
            "//src/tree:split_scan",
        ],
        "gradient_kernels": [
            "//src/backend:probe",
            "//src/numeric:grid_rule",
            "//src/objective:loss",
            "//src/tree:row_sample",
        ],
        "histogram_kernel": [
            "//src/backend:bins",
            "//src/data:dataset",
            "//src/numeric:fixed_point",
            "//src/runtime:host_buffer",
        ],
        "partition_kernel": [
            "//src/data:dataset",
            "//src/tree:split",
        ],
        "sort_kernel": [],
        "split_kernel": [
            "//src/backend:bins",
            "//src/tree:split_scan",
        ],
        "sum_kernel": [
            "//src/data:fingerprint",
            "//src/numeric:exact_sum",
        ],
    }.items()
]

cc_library(
    name = "sorted_columns",
    srcs = ["sorted_columns.cc"],
    hdrs = ["sorted_columns.h"],
    deps = [
        ":simd_target",
        ":sort_kernel",
        "//src/data:dataset",
        "//src/runtime:host_buffer",
        "//src/sketch:host_runs",
        "//src/sketch:sorted_run",
    ],
)

cc_library(
    name = "binned_table",
    srcs = ["binned_table.cc"],
    hdrs = ["binned_table.h"],
    deps = [
        ":bin_kernel",
        ":histogram_kernel",
        ":simd_target",
        "//src/backend:bins",
        "//src/data:dataset",
        "//src/runtime:host_buffer",
    ],
)

cc_library(
    name = "row_order",
    srcs = ["row_order.cc"],
    hdrs = ["row_order.h"],
    deps = [
        ":binned_table",
        ":partition_kernel",
        "//src/backend:tiles",
        "//src/backend:workspace",
    ],
)

cc_library(
    name = "cpu",
    srcs = ["cpu_backend.cc"],
    hdrs = ["cpu_backend.h"],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
    ],
    deps = [
        ":cpu_predictor",
        ":cpu_workspace",
        ":gradient_kernels",
        ":simd_target",
        ":sorted_columns",
        ":sum_kernel",
        "//src/backend",
        "//src/data:row_hash",
    ],
)

exports_files(["gradient_kernels.cc"])

cc_library(
    name = "host_margins",
    hdrs = ["host_margins.h"],
    deps = [
        "//src/backend:margins",
        "//src/data:row_data",
        "//src/runtime:context",
        "//src/runtime:host_buffer",
    ],
)

cc_library(
    name = "cpu_predictor",
    srcs = ["cpu_predictor.cc"],
    hdrs = ["cpu_predictor.h"],
    deps = [
        ":host_margins",
        "//src/backend:predictor",
        "//src/backend:value_entries",
        "//src/data:dataset",
    ],
)

cc_library(
    name = "histograms",
    srcs = ["histograms.cc"],
    hdrs = ["histograms.h"],
    deps = [
        ":binned_table",
        ":category_kernel",
        ":histogram_builder",
        ":histogram_kernel",
        ":split_kernel",
        "//src/backend:histogram_pool",
    ],
)

cc_library(
    name = "cpu_workspace",
    srcs = ["cpu_workspace.cc"],
    hdrs = ["cpu_workspace.h"],
    deps = [
        ":binned_table",
        ":gradient_kernels",
        ":histograms",
        ":host_margins",
        ":row_order",
        ":simd_target",
        "//src/backend:workspace",
    ],
)

cc_library(
    name = "histogram_builder",
    srcs = ["histogram_builder.cc"],
    hdrs = ["histogram_builder.h"],
    deps = [
        ":binned_table",
        "//src/runtime:context",
    ],
)
