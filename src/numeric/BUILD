load("//tools/bazel:joined.bzl", "joined_library")

joined_library(
    name = "numeric",
    srcs = [
        "exact_sum.cc",
        "grid_rule.cc",
    ],
    hdrs = [
        "elementary.h",
        "exact_sum.h",
        "fixed_point.h",
        "float_bits.h",
        "grid_rule.h",
        "hash.h",
        "joint_sums.h",
        "wide_integer.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/backend:__subpackages__",
        "//src/boost:__pkg__",
        "//src/data:__pkg__",
        "//src/objective:__pkg__",
        "//src/rules:__pkg__",
        "//src/sketch:__pkg__",
        "//src/tree:__pkg__",
    ],
    deps = ["//src/runtime"],
)
