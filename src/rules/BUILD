load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "rules",
    srcs = [
        "bins.cc",
        "tree_params.cc",
    ],
    hdrs = [
        "algorithm.h",
        "binned_tree.h",
        "bins.h",
        "category_form.h",
        "category_scan.h",
        "flat_tree.h",
        "grid_rule.h",
        "interactions.h",
        "split.h",
        "split_scan.h",
        "tree_params.h",
        "tree_sample.h",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
    ],
)
