load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "rules",
    srcs = [
        "bins.cc",
        "grid_rule.cc",
    ],
    hdrs = [
        "algorithm.h",
        "bins.h",
        "category_form.h",
        "category_scan.h",
        "flat_tree.h",
        "grid_rule.h",
        "row_sample.h",
        "split.h",
        "split_scan.h",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
    ],
)
