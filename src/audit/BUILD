load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "audit",
    srcs = [
        "column_check.cc",
        "diff.cc",
        "row_digest.cc",
        "score_keeper.cc",
        "served_differences.cc",
        "stopping_check.cc",
        "tree_differences.cc",
        "verify.cc",
    ],
    hdrs = [
        "column_check.h",
        "diff.h",
        "row_digest.h",
        "score_keeper.h",
        "served_differences.h",
        "stopping_check.h",
        "tree_differences.h",
        "verify.h",
    ],
    deps = [
        "//src/boost",
        "//src/data",
        "//src/model",
        "//src/objective",
        "//src/predict",
        "//src/runtime",
        "@env//:boost_hash",
    ],
)
