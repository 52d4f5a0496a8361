load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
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
    deps = [
        "//src/collective",
        "//src/data",
        "//src/numeric",
        "//src/runtime",
    ],
)
