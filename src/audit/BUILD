load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "audit",
    srcs = [
        "diff.cc",
        "tree_differences.cc",
        "verify.cc",
    ],
    hdrs = [
        "diff.h",
        "tree_differences.h",
        "verify.h",
    ],
    deps = [
        "//src/boost",
        "//src/model",
        "//src/runtime",
    ],
)
