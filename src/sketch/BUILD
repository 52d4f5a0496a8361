load("//tools/bazel:joined.bzl", "joined_library")

joined_library(
    name = "sketch",
    srcs = [
        "cut_rule.cc",
        "joint_distributions.cc",
        "merged_values.cc",
        "sketch.cc",
    ],
    hdrs = [
        "cut_rule.h",
        "cuts.h",
        "distributions.h",
        "host_runs.h",
        "joint_distributions.h",
        "merged_values.h",
        "sketch.h",
        "sorted_run.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/backend:__subpackages__",
        "//src/boost:__pkg__",
        "//src/c_api:__pkg__",
        "//src/objective:__pkg__",
        "//src/tree:__pkg__",
    ],
    deps = [
        "//src/data",
        "//src/numeric",
        "//src/runtime",
    ],
)
