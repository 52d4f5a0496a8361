package(default_visibility = [
    "//:tests_and_tools",
    "//src:__subpackages__",
])

cc_library(
    name = "float_bits",
    hdrs = ["float_bits.h"],
    deps = ["//src/runtime:host_device"],
)

cc_library(
    name = "wide_integer",
    hdrs = ["wide_integer.h"],
    deps = [":float_bits"],
)

cc_library(
    name = "elementary",
    hdrs = ["elementary.h"],
    deps = [":float_bits"],
)

cc_library(
    name = "exact_sum",
    srcs = ["exact_sum.cc"],
    hdrs = ["exact_sum.h"],
    deps = [
        ":float_bits",
        ":wide_integer",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "fixed_point",
    hdrs = ["fixed_point.h"],
    deps = [
        ":float_bits",
        ":wide_integer",
    ],
)

cc_library(
    name = "grid_rule",
    srcs = ["grid_rule.cc"],
    hdrs = ["grid_rule.h"],
    deps = [
        ":fixed_point",
        ":float_bits",
    ],
)

cc_library(
    name = "hash",
    hdrs = ["hash.h"],
    deps = ["//src/runtime:host_device"],
)

cc_library(
    name = "joint_sums",
    hdrs = ["joint_sums.h"],
    deps = [
        ":exact_sum",
        ":fixed_point",
        "//src/runtime:workers",
    ],
)
