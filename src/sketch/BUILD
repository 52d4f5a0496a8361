package(default_visibility = [
    "//:tests_and_tools",
    "//src:__subpackages__",
])

cc_library(
    name = "distributions",
    hdrs = ["distributions.h"],
)

cc_library(
    name = "sorted_run",
    hdrs = ["sorted_run.h"],
    deps = [
        ":distributions",
        "//src/numeric:float_bits",
        "//src/runtime:range",
    ],
)

cc_library(
    name = "cuts",
    hdrs = ["cuts.h"],
)

cc_library(
    name = "cut_rule",
    srcs = ["cut_rule.cc"],
    hdrs = ["cut_rule.h"],
    deps = [
        ":cuts",
        ":distributions",
        "//src/numeric:wide_integer",
    ],
)

cc_library(
    name = "sketch",
    srcs = ["sketch.cc"],
    hdrs = ["sketch.h"],
    deps = [
        ":cut_rule",
        ":cuts",
        ":distributions",
        ":joint_distributions",
        "//src/data:dataset",
    ],
)

cc_library(
    name = "host_runs",
    hdrs = ["host_runs.h"],
    deps = [
        ":distributions",
        ":sorted_run",
        "//src/runtime:context",
    ],
)

cc_library(
    name = "joint_distributions",
    srcs = ["joint_distributions.cc"],
    hdrs = ["joint_distributions.h"],
    deps = [
        ":distributions",
        "//src/numeric:float_bits",
        "//src/runtime:workers",
    ],
)
