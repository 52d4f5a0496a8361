load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "rules",
    srcs = [
        "bins.cc",
        "category_smoothing.cc",
        "dropout.cc",
        "gradient_sample.cc",
        "projection.cc",
        "tree_params.cc",
    ],
    hdrs = [
        "algorithm.h",
        "binned_tree.h",
        "bins.h",
        "category_form.h",
        "category_scan.h",
        "category_smoothing.h",
        "dropout.h",
        "flat_tree.h",
        "gradient_sample.h",
        "grid_rule.h",
        "interactions.h",
        "projection.h",
        "split.h",
        "split_scan.h",
        "tree_params.h",
        "tree_sample.h",
        "vector_scan.h",
        "vector_split.h",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
    ],
)
